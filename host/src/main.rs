//! The `broodmate` program.

fn main() -> std::process::ExitCode {
    broodmate::cli::main(&broodmate::Catalogue::default())
}
