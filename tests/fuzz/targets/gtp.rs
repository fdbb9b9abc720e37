//! Fuzzes the GTP session.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::gtp(bytes));
