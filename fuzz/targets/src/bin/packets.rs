//! A real match in which one side's datagrams are dropped, changed or forged, with good tags.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    hitstop_rollback::fuzzing::play_tampered(script);
});
