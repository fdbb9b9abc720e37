//! The end-to-end and conformance tests, as one program so that they are linked once.

mod bad_input;
mod commands;
mod engine;
mod evolve;
mod hybrid;
mod library;
mod matches;
mod reference_data;
mod rules;
mod search;
mod support;
