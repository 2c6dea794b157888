//! The records of the game's own pools, which an actor keeps as plain words.

use std::ops::Range;

use crate::rules::Tables;
use crate::rules::extensions::Kind;
use crate::serial::{GameRecordSerial, Serial};

/// A record of one of the game's pools, within an actor's words.
pub(crate) struct GameRecord<'r> {
    pub(crate) pool: usize,
    pub(crate) serial: GameRecordSerial,
    pub(crate) kind: &'r Kind,
    /// Where its value lies. The word before holds its pool and serial.
    pub(crate) words: Range<usize>,
}

pub(crate) fn record_header(pool: usize, serial: GameRecordSerial) -> u64 {
    (pool as u64) << 32 | u64::from(serial.number())
}

/// The records in an actor's words, oldest first.
pub(crate) fn game_records<'r>(
    rules: &'r Tables,
    words: &'r [u64],
) -> impl Iterator<Item = GameRecord<'r>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let header = *words.get(next)?;
        let (pool, start) = ((header >> 32) as usize, next + 1);
        let kind = &rules.extensions.layout.pools[pool].0;
        next = start + kind.words.len();
        Some(GameRecord {
            pool,
            serial: GameRecordSerial::new(header as u32),
            kind,
            words: start..next,
        })
    })
}
