//! What `verify.mjs` calls. Bytes pass both ways through one buffer in the module's memory.

#![allow(unsafe_code, reason = "an export needs `no_mangle`")]

#[path = "../../../examples/dungeon/game.rs"]
mod dungeon;
mod entry;
mod skirmish;
mod summary;

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Sets the buffer's length, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Replaces a replay and the state that follows it with their summary, and returns its length.
#[unsafe(no_mangle)]
extern "C" fn summary(replay_length: usize) -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    let (replay, state) = buffer.split_at(replay_length);
    *buffer = summary::summary(replay, state).into_bytes();
    buffer.len()
}
