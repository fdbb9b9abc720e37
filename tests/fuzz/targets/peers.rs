//! Fuzzes the parsers of cluster messages and CECP features.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::peers(bytes));
