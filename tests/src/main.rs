//! The end-to-end and conformance tests, as one program so that they are linked once.

mod agent;
#[cfg(unix)]
mod audition;
mod bad_input;
mod books;
mod cecp;
mod changes;
mod classic;
#[cfg(unix)]
mod cluster;
mod commands;
mod embed;
mod engine;
mod evolve;
mod faults;
mod firmware;
mod fixtures;
mod gene_pool;
mod hybrid;
mod identity;
mod inputs;
mod layers;
mod league;
mod levels;
mod library;
mod matches;
mod network;
mod oracles;
mod original_commands;
mod pgn;
mod phoenix;
mod play;
mod rating;
mod recipes;
mod reference_data;
mod report;
mod rules;
mod saved_forms;
mod schemes;
mod search;
mod serve;
mod stones;
mod support;
mod tutorial;
mod workbench;
