//! Fuzzes PGN and EPD.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::games_file(bytes));
