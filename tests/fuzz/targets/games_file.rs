//! Fuzzes PGN and EPD.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate::fuzzing::games_file(bytes));
