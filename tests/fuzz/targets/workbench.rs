//! Fuzzes experiments, parameters, players' keys, suites and training data.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes| broodmate_fuzz::workbench(bytes));
