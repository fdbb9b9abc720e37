//! Fuzzes positions and moves of every game.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::position(bytes));
