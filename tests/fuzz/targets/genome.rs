//! Fuzzes genome, pool and chromosome files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::genome(bytes));
