//! Runs the commands of `docs/tutorial.md`, with fewer games.

use crate::support::Sandbox;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

/// The tutorial's numbers of games, and the smaller ones that the tests play.
const SHORTENED: [(&str, &str); 2] =
    [("--games 3200", "--games 320"), ("--games 100", "--games 10")];

/// A `broodmate` command from a shell block.
struct Step {
    arguments: String,
    /// What an `echo` pipes into it.
    input: String,
}

impl Step {
    /// `None` for a line that installs something.
    fn parse(line: &str) -> Option<Self> {
        if ["git ", "cargo ", "rustup "].iter().any(|&program| line.starts_with(program)) {
            return None;
        }
        let (input, command) = match line.split_once(" | ") {
            Some((echo, command)) => {
                (format!("{}\n", echo.strip_prefix("echo ").unwrap().trim_matches('"')), command)
            }
            None => (String::new(), line),
        };
        let arguments = command.strip_prefix("broodmate ").expect("only known programs are run");
        let mut arguments = arguments.replace('"', "'");
        for (long, short) in SHORTENED {
            arguments = arguments.replace(long, short);
        }
        Some(Self { arguments, input })
    }

    fn run(&self, sandbox: &Sandbox) -> String {
        sandbox.run_with(&self.arguments, &self.input)
    }
}

/// The commands, in order: evolve, eval, play, match, report, engine and flash.
fn steps() -> [Step; 7] {
    let text = TUTORIAL.replace('\r', "");
    let blocks = text.split("```").filter_map(|block| block.strip_prefix("sh\n"));
    let steps: Vec<Step> = blocks.flat_map(str::lines).filter_map(Step::parse).collect();
    steps.try_into().unwrap_or_else(|_| panic!("each command of the tutorial needs a check here"))
}

/// Asserts that the program printed `text`, and that the tutorial shows it.
#[track_caller]
fn assert_shown(output: &str, text: &str) {
    assert!(output.contains(text), "no `{text}` in {output}");
    assert!(TUTORIAL.contains(text), "no `{text}` in the tutorial");
}

/// An engine's output, without speeds and times.
fn untimed(output: &str) -> Vec<String> {
    let untimed_line = |line: &str| match line.split_once(" nps ").zip(line.split_once(" pv ")) {
        Some(((start, _), (_, moves))) => format!("{start} pv {moves}"),
        None => line.to_owned(),
    };
    output.lines().map(untimed_line).collect()
}

#[test]
fn the_tutorial_breeds_plays_and_plots() {
    let [evolve, eval, play, contest, report, twin, _] = steps();
    let sandbox = Sandbox::new();

    let bred = evolve.run(&sandbox);
    assert!(bred.starts_with("320 games"), "{bred}");
    assert_shown(&bred, "against greedy");
    assert_shown(&bred, "The champion is in run");
    let pieces = bred.lines().nth(1).unwrap().split_whitespace();
    let values: Vec<i32> = pieces.filter_map(|word| word.parse().ok()).collect();
    let [pawn, knight, _, _, queen] = values[..] else { panic!("no piece values in {bred}") };
    assert!(0 < pawn && pawn < knight && knight < queen, "{bred}");

    let scores = eval.run(&sandbox);
    assert_shown(&scores, "Total, for White");
    let material = scores.lines().find(|line| line.starts_with("Material Gene")).unwrap();
    assert!(material.contains('+'), "White is a pawn up: {material}");

    let game = sandbox.run_with(&play.arguments, "e4\nquit\n");
    assert!(game.contains("1. e4") && game.contains("1... "), "{game}");

    let result = contest.run(&sandbox);
    assert_shown(&result, "run against champion");
    assert_shown(&result, "Pairs by points, 0 to 2");
    assert!(result.contains("\n10 games: "), "{result}");

    assert_shown(&report.run(&sandbox), "The report is in report.html");
    let page = sandbox.read("report.html");
    assert!(page.contains("<svg") && page.contains("Piece values"));

    let search = twin.run(&sandbox);
    assert_shown(&search, "info depth 4 score cp ");
    assert!(search.contains("\nbestmove ") && !search.contains("bestmove 0000"), "{search}");
}

#[test]
#[ignore = "needs QEMU, flip-link and the ARM targets"]
fn the_tutorials_emulated_board_searches_as_its_twin_does() {
    let [evolve, .., twin, flash] = steps();
    let sandbox = Sandbox::new();
    evolve.run(&sandbox);
    let chip = flash.run(&sandbox);
    assert_shown(&chip, "info depth 4 score cp ");
    assert_eq!(untimed(&chip), untimed(&twin.run(&sandbox)));
}
