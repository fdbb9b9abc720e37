//! Turns each board's description in `Cargo.toml` into linker scripts, and into the `board.rs` that
//! its program includes.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use toml::{Table, Value};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rerun-if-changed=player.x");
    println!("cargo::rerun-if-env-changed=BROODMATE_BOARD");
    let manifest: Table = fs::read_to_string("Cargo.toml")?.parse().map_err(io::Error::other)?;
    let table = |name| manifest["package"]["metadata"][name].as_table().expect("it is a table");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));

    for (program, linker) in table("linker") {
        let (name, board) = board_of(program, table("boards"));
        let folder = out.join(program);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("board.rs"), constants(program, name, board))?;
        link(program, linker, &board["player-kib"], &folder)?;
    }
    Ok(())
}

/// The board of that name. For a generic machine, it is one of those that the machine emulates.
fn board_of<'a>(program: &str, boards: &'a Table) -> (&'a String, &'a Value) {
    let is_emulated = |board: &Value| {
        board.get("emulator").and_then(|emulator| emulator.get("generic")?.as_str())
            == Some(program)
    };
    let wanted = env::var("BROODMATE_BOARD").unwrap_or_default();
    let suitable = boards.iter().filter(|(name, board)| *name == program || is_emulated(board));
    suitable.max_by_key(|(name, _)| **name == wanted).expect("each program has a board")
}

fn constants(program: &str, name: &str, board: &Value) -> String {
    let number = |value: &Value| value.as_integer().expect("it is a whole number");
    let [memory, plies, cache, rate, percent] =
        ["memory-kib", "plies", "eval-cache-bytes", "ticks-a-second", "evaluation-percent"]
            .map(|key| number(&board[key]));
    let [width, unit_ticks] =
        ["width", "unit-ticks"].map(|key| board.get("network").map_or(0, |it| number(&it[key])));
    let label = if program == name { name.into() } else { format!("{name}@qemu") };
    format!(
        r#"
        const BOARD: broodmate_core::search::Board = {{
            use broodmate_core::search::{{Board, TickRate, Ticks}};
            let rate = TickRate(core::num::NonZeroU32::new({rate}).unwrap());
            let mut board = Board::new("{name}", {memory} * 128, {plies}, rate);
            (board.eval_cache_words, board.evaluation_percent) = ({cache} / 8, {percent});
            (board.network_width, board.nnue_unit_cost) = ({width}, Ticks({unit_ticks}));
            board
        }};

        /// The search's memory, which must be a static: the stack has no room for it.
        type Words = [u64; BOARD.memory_words];

        #[used]
        #[expect(unsafe_code, reason = "`player.x` gives it a section that nothing else is in")]
        #[unsafe(link_section = ".manifest")]
        static MANIFEST: broodmate_core::embed::image::Manifest =
            broodmate_firmware::manifest("{label}", &BOARD);
        "#
    )
}

fn link(program: &str, linker: &Value, player_kib: &Value, folder: &Path) -> io::Result<()> {
    let text = |value: &Value| value.as_str().expect("it is a string").to_owned();
    for (name, content) in linker["files"].as_table().expect("it is a table") {
        fs::write(folder.join(name), text(content))?;
    }
    let player_kib = player_kib.as_integer().expect("it is a whole number");
    let player = format!("_player_size = {player_kib}K;\n{}", fs::read_to_string("player.x")?);
    fs::write(folder.join("sections.x"), player)?;

    let scripts = linker["scripts"].as_array().expect("it is an array").iter().map(text);
    let scripts =
        scripts.chain(["sections.x".into(), "defmt.x".into()]).map(|name| format!("-T{name}"));
    for argument in
        ["-L".into(), folder.display().to_string(), "--nmagic".into()].into_iter().chain(scripts)
    {
        println!("cargo::rustc-link-arg-bin={program}={argument}");
    }
    Ok(())
}
