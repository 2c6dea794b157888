#!/usr/bin/env bash
# The replay viewer, in headless Chromium. Set CHROMIUM to use a browser that is not on PATH.
set -euo pipefail
cd "$(dirname "$0")/../.."

missing=()
[ -n "${CHROMIUM:-}" ] || command -v chromium >/dev/null || missing+=(chromium)
command -v npm >/dev/null || missing+=(nodejs npm)
if [ ${#missing[@]} -gt 0 ]; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" fonts-dejavu-core
fi

cargo build --locked --bin hitstop --example archery
export CHROMIUM="${CHROMIUM:-$(command -v chromium)}"
PROGRAMS="$(realpath "${CARGO_TARGET_DIR:-target}")/debug"
export PROGRAMS
cd tests/viewer
npm ci --no-audit --no-fund
page=../../src/cli/replay/view/page
npx biome ci --error-on-warnings --config-path=biome.json "$page"/*.js "$page"/*.css ./*.js \
  ../../lab/src/balance/page.css ../../fuzz/examples/wasi.mjs
npx tsc --project .
node --test --test-concurrency=1 ./*.test.js
