//! A TOML file, as bytes in any encoding: read, checked, loaded and played.

#![no_main]

use std::sync::LazyLock;

use hitstop::Content;
use hitstop::content::Files;

/// Holds the tables that the seeds refer to.
static GENERATED: LazyLock<Content> = LazyLock::new(|| hitstop::fuzz::random_content(0));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = Files::default();
    files.add("game.toml", bytes);
    for (name, text) in GENERATED.files().filter(|(name, _)| name.ends_with(".csv")) {
        files.add(name, text.as_bytes());
    }
    match files.into_content() {
        Ok(content) => hitstop_fuzz_targets::load_and_play(&content),
        Err(diagnostics) => drop(diagnostics.to_string()),
    }
});
