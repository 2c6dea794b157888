# The releases, and what the checks of them share. Source it from the repository's root.

# Each release's commit, and the behaviour version that it records.
releases=(
  "a34be9b7a43e2968bc67602c7582b93b3dae14fa 1"
)

source .ci/tools.sh

# Given a commit and a name, makes an empty workspace with the release in `source`, and prints its path.
#
# Cargo names a build after its crate's path from the workspace's root. Were `source` the root, the
# release's crates would pass for today's in the target folder that they share.
unpack() {
  local commit=$1 home=$target/releases/${1:0:7}/$2
  git cat-file -e "$commit^{commit}" 2>/dev/null || git fetch --quiet --depth 1 origin "$commit" || {
    echo "this clone lacks the released commit $commit; fetch the whole history" >&2
    return 1
  }
  rm -rf "$home"
  mkdir -p "$home/source"
  # The files keep the commit's time, so that nothing is built twice.
  git archive "$commit" | tar -x -C "$home/source" && echo "$home"
}

# Ends a manifest. Today's profiles let it share the builds of other people's crates.
workspace_tables() {
  printf '[workspace]\nresolver = "3"\nexclude = ["source"]\n'
  awk '/^\[/ { wanted = /^\[profile\./ } wanted' Cargo.toml
}

# Like `unpack`, with a manifest whose one program is `tests/golden/src/release.rs`, on the release.
wrap_release() {
  local home
  home=$(unpack "$1" "$2") || return
  cp "$home/source/Cargo.lock" "$home"
  cat - <(workspace_tables) >"$home/Cargo.toml" <<END
[package]
name = "release-recorder"
edition = "2024"

[[bin]]
name = "release-recorder"
path = '$PWD/tests/golden/src/release.rs'

[dependencies]
hitstop = { path = "source", default-features = false, features = ["fuzz"] }
END
  echo "$home"
}
