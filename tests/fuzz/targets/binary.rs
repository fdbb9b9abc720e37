//! Fuzzes books, flash images and the store's blobs.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::binary(bytes));
