//! Pool and games files whose writer was stopped in the middle of a record.

use crate::support::Sandbox;

const START: &str = "evolve --set 'gene pool file = pool.txt' --set 'gene pool population = 2' --set 'gene pool count = 1'";

fn genome(id: u64) -> String {
    format!("ID: {id}\nName: Pawn Advancement Gene\nPriority: {id}.5\n\nEND\n\n")
}

/// Two parts of a pool file: a complete pool, and the next generation.
fn pool() -> [String; 2] {
    [
        genome(1) + &genome(12) + "Still Alive: 0 : 1 12 \n\n",
        genome(13) + "Still Alive: 0 : 12 13 \n",
    ]
}

#[test]
fn a_pool_cut_at_any_byte_has_its_last_whole_list() {
    let (sandbox, [whole, more]) = (Sandbox::new(), pool());
    sandbox.write("pool.txt", &whole);
    let [old, new] = [1, 12].map(|id| sandbox.run(&format!("eval pool.txt#{id} --moves e4")));
    assert_ne!(old, new);
    for length in 0..=more.len() {
        sandbox.write("pool.txt", whole.clone() + &more[..length]);
        let output = sandbox.command("eval pool.txt --moves e4").output().unwrap();
        let [scores, notes] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        let is_whole = length == 0
            || ["END", "12 13"].iter().any(|end| more[..length].trim_end().ends_with(end));
        assert_eq!(notes.contains("is cut off"), !is_whole, "{notes}");
        let expected = if more[..length].contains("12 13") { &new } else { &old };
        assert_eq!(&scores, expected, "after {:?}", &more[..length]);
    }
}

#[test]
fn a_cut_is_named_and_breeding_goes_on_after_it() {
    let [whole, more] = pool();
    let game = "[White \"Genetic AI 1\"]\n[Black \"Genetic AI 12\"]\n[Result \"1-0\"]\n\n1. e4 { e5 Nf3 } e5 2. Nf3 1-0\n\n";
    for (pool_end, warning, games_end) in [
        ("I", "pool.txt:15: this line is cut off", "[Whi"),
        ("Gene\n", "pool.txt:15: genome 13 is cut off", "AI 12"),
        ("Prior", "pool.txt:15: genome 13 is cut off", "{ e5"),
        (": 12 1", "pool.txt:21: this line is cut off", "2. N"),
    ] {
        let upto = |text: &str, end: &str| text[..text.find(end).unwrap() + end.len()].to_owned();
        let (sandbox, old) = (
            Sandbox::new(),
            [whole.clone() + &upto(&more, pool_end), game.to_owned() + &upto(game, games_end)],
        );
        let files = ["pool.txt", "pool.txt_games.txt"];
        files.iter().zip(&old).for_each(|(name, text)| sandbox.write(name, text));

        // The second run has only the text files, with the cuts in the middle of them.
        for (run, games) in [("first", 3), ("second", 2)] {
            let notes = sandbox.notes(&format!("{START} --out {run} --games {games}"));
            assert!(
                notes.contains(warning)
                    && (run == "second" || notes.contains("warning: pool.txt_games.txt:")),
                "{notes}"
            );
        }
        let [pool, games] = [0, 1]
            .map(|file| sandbox.read(files[file]).strip_prefix(&old[file]).unwrap().to_owned());
        assert!(
            pool.lines().find(|line| line.starts_with("Still")).unwrap().ends_with(": 1 12 "),
            "{pool}"
        );
        assert_eq!(games.matches("[Event").count(), 5);
        let rated = sandbox.json("rate pool.txt_games.txt")["games"].as_u64().unwrap();
        assert!((6..=7).contains(&rated), "{rated} after {games_end}");
    }
}
