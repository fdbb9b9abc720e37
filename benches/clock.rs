//! The engine against itself through UCI, on very short clocks: it must never lose on time.
//!
//! It takes about seven minutes. Other work on the machine only makes the test harder.

use std::env;
use std::process::ExitCode;

use broodmate_benches::{conclude, output, program};
use serde_json::Value;

fn main() -> ExitCode {
    broodmate_benches::main(|| {
        let engine = format!("uci:'{}' engine", env::current_exe().unwrap().display());
        for clock in ["1", "0.2+0.01"] {
            let arguments = ["match", &engine, &engine, "--tc", clock, "--games", "200", "--json"];
            let result: Value = serde_json::from_str(&output(program().args(arguments))).unwrap();
            let [flags, forfeits] = ["time_losses", "forfeits"].map(|name| &result[name]);
            let figure =
                format!("{} games at {clock}: flags {flags}, forfeits {forfeits}", result["games"]);
            conclude(
                &figure,
                "none",
                [flags, forfeits].iter().all(|counts| counts[0] == 0 && counts[1] == 0),
            );
        }
    })
}
