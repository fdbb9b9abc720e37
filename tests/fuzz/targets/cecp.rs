//! Fuzzes the CECP session.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate::fuzzing::cecp(bytes));
