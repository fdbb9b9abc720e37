//! Fuzzes the UCI and UAI session, and the serial console.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::uci(bytes));
