# What the checks of other targets and languages share. Source it from the repository's root.

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hitstop
export CARGO=cargo

fail() {
  echo "$0: $*" >&2
  exit 1
}

# Makes `$scratch`. On exit it goes, and so do the check's background jobs.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
}

# Given a name and a command, runs that while no other check runs one of the same name.
in_turn() {
  mkdir -p "$cache"
  (flock 9 && "${@:2}" 9>&-) 9>"$cache/$1.lock"
}

# Installs Debian packages, unless they are all there.
need_packages() {
  in_turn apt install_packages "$@"
}

install_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local root=()
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -qq &&
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Given a command and its Debian packages, installs those unless the command is there.
need_command() {
  command -v "$1" >/dev/null || need_packages "${@:2}"
}

# Given a name and conda-forge packages, installs those once, and prints their folder.
conda_folder() {
  in_turn conda install_conda_folder "$@"
}

install_conda_folder() {
  local folder=$cache/$1
  if [[ ! -e $folder/installed ]]; then
    rm -rf "$folder"
    micromamba create -y -q -p "$folder" -c conda-forge "${@:2}" >&2 || return
    touch "$folder/installed"
  fi
  echo "$folder"
}

# Whether the usual compiler has the standard library of these targets, or rustup can add it.
rustup_has() {
  in_turn rustup add_rustup_targets "$@"
}

add_rustup_targets() {
  local sysroot one
  sysroot=$(rustc --print sysroot)
  for one; do
    [[ -d $sysroot/lib/rustlib/$one/lib ]] || timeout 120 rustup target add "$one" || return
  done
}

# Points `RUSTC` and `CARGO` at conda-forge's Rust, with these further packages of it. Only those two,
# since the folder also has a C compiler of its own.
use_conda_rust() {
  local version=1.94.0 folder
  echo "rustup cannot add the target; using Rust $version from conda-forge"
  folder=$(IFS=+ && conda_folder "rust-$version+$*" "rust=$version" "${@/%/=$version}")
  export RUSTC=$folder/bin/rustc CARGO=$folder/bin/cargo
}

# Makes `$CARGO` able to build for these targets.
need_targets() {
  rustup_has "$@" || use_conda_rust "${@/#/rust-std-}"
}

# Puts `dotnet` on the path, told to contact nobody and to leave no server running.
need_dotnet() {
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false
  export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  export DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
  DOTNET_ROOT=$(conda_folder dotnet-10 dotnet-sdk=10)/lib/dotnet
  export DOTNET_ROOT PATH=$DOTNET_ROOT:$PATH
}

# Builds every library, command and example into `$target/debug`, and sets `$hitstop`. Asking for the
# examples brings in the dev-dependencies, so the features, and nearly all the work, are those of
# `cargo test --workspace`.
build_native() {
  cargo build --quiet --locked --workspace --lib --bins --examples
  hitstop=$target/debug/hitstop
}

# Builds the npm package into `bindings/js/dist`.
build_js_package() {
  need_command npm nodejs npm
  (need_targets wasm32-unknown-unknown && CARGO_TARGET_DIR=$target npm --prefix bindings/js run --silent build)
}

# Runs cargo in the workspace of the bindings' tools. Clippy takes the compiler's place for the tools
# themselves, so that linting them builds nothing twice.
cargo_tools() {
  CARGO_TARGET_DIR=$target/tools RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings \
    cargo "$1" --manifest-path bindings/tools/Cargo.toml "${@:2}"
}

# Given a name and a command that prints the golden summaries, compares them.
goldens_agree() {
  "${@:2}" | diff -u tests/golden/expected.txt -
  echo "$1: $(grep -c : tests/golden/expected.txt) replays and saved states agree"
}

# Given a golden replay's name, prints the hash that it ends on.
golden_hash() {
  sed -n "s/^$1: .* //p" tests/golden/expected.txt
}

# Judges a sample's match from its replay and its log, which has `cue ID ACTION PHASE FRAME TAG` for each
# cue. The replay is valid and decided, there were rollbacks, each cue was played once and then settled
# once, and those confirmed are the ones that the native command finds in the replay.
judge_match() {
  local replay=$1 log=$2
  "$hitstop" verify --require-result "$replay"
  grep -E '^the match finished after [1-9][0-9]* rollbacks' "$log"
  tr -d _\\r <"$log" | awk '
    { $0 = tolower($0) }
    $1 != "cue" || $4 !~ /^(executed|active)$/ { next }
    $3 == "play" ? life[$2]++ != 0 : life[$2]++ != 1 { print "out of turn: " $0 }
    $3 == "confirmed" { print $5, $6 }
    $3 == "cancelled" { cancelled++ }
    END {
      for (id in life) if (life[id] != 2) print "never settled: cue " id
      if (!cancelled) print "no cue was cancelled, so the link was too good"
    }' >"$log.heard"
  "$hitstop" inspect "$replay" --events .. | tr -d _ |
    awk '$2 == "cue" && $4 ~ /^(plays|starts)$/ { print $1, tolower($3) }' | diff -u - "$log.heard"
  echo "each of $(grep -c . "$log.heard") cues was heard once"
}

# Given one of the manual's loops and a command that runs it: the page has the file word for word, and
# the loop draws and hears a hit.
run_manual_loop() {
  [[ $(<docs/engines.md) == *"$(<"$1")"* ]] || fail "docs/engines.md does not have $1 as it is"
  "${@:2}" >"$scratch/loop.log"
  grep -q '^draw ' "$scratch/loop.log" && grep -m 1 '^hit for ' "$scratch/loop.log" ||
    fail "$1 drew nothing, or heard no hit"
}
