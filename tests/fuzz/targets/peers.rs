//! Fuzzes the readers of what other processes say.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::peers(bytes));
