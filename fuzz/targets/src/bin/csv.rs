//! A CSV file, as bytes in any encoding, beside content that reads a curve or a row from it.

#![no_main]

use hitstop::content::Files;
use hitstop_fuzz_targets::{STAGE, load_and_play};

const READERS: [&str; 3] = ["1", "curve(Sheet)", "cell(light, Data.Power)"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, table)) = bytes.split_first() else { return };
    let reader = READERS[usize::from(choice) % READERS.len()];
    let game = format!(
        "{STAGE}
        [ability.act]
        input = 0
        script = [{{ cue = 'GameplayCue.Hit', magnitude = '{reader}' }}]"
    );
    let mut files = Files::default();
    files.add("game.toml", game.as_bytes());
    files.add("table.csv", table);
    match files.into_content() {
        Ok(content) => load_and_play(&content),
        Err(diagnostics) => drop(diagnostics.to_string()),
    }
});
