//! Fuzzes configs and clocks.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::settings(bytes));
