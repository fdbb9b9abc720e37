//! Fuzzes the CECP session.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::cecp(bytes));
