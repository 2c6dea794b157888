#!/usr/bin/env bash
# Usage: run.sh [SECONDS [TARGET...]]. Seeds and runs each target; by default all, for ten minutes each.
# It needs `cargo install cargo-fuzz` and a C++ compiler, and works on stable Rust.
set -euo pipefail
cd "$(dirname "$0")"

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(cargo fuzz list --fuzz-dir .)

cp ../../Cargo.lock .
cargo run --quiet --no-default-features --example seed
for target in "${targets[@]}"; do
  # No crate has unsafe code for a sanitizer to check. Overflow checks and assertions are on.
  cargo fuzz build --fuzz-dir . --sanitizer none "$target"
  # The limit also catches a huge allocation that is never written to.
  (ulimit -v 4000000 && cargo fuzz run --fuzz-dir . --sanitizer none "$target" -- \
    -max_total_time="$seconds" -len_control=0 -timeout=25 -rss_limit_mb=1024 -print_final_stats=1)
done
