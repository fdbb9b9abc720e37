//! The options that an engine declares, and the values that it may be sent.

use broodmate_base::{Error, Result};
use broodmate_play::EngineOption;

pub(crate) const CHESS960: &str = "UCI_Chess960";
pub(crate) const OWN_BOOK: &str = "OwnBook";
const ELO: &str = "UCI_Elo";
const LIMIT_STRENGTH: &str = "UCI_LimitStrength";
/// Longer declarations are ignored, so that a flood cannot fill our memory.
const MAX_BYTES: usize = 8192;

/// An option as an engine declared it.
#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredOption {
    /// The name, in the engine's spelling.
    pub name: String,
    pub(crate) kind: OptionKind,
}

/// The type of an option.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OptionKind {
    Check,
    Spin { min: i64, max: i64 },
    Combo(Vec<String>),
    Button,
    Text { default: String },
}

/// A value that an option takes, in the engine's own spelling.
pub(crate) struct Setting {
    pub option: DeclaredOption,
    pub value: String,
}

impl DeclaredOption {
    /// Reads a UCI line like `option name Hash type spin default 16 min 1 max 1024`.
    pub(crate) fn from_uci(line: &str) -> Option<Self> {
        let words: Vec<&str> =
            (line.len() <= MAX_BYTES).then_some(line)?.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let after = |key| rest.split(move |&word| word == key).skip(1);
        let bound = |key| after(key).next()?.first()?.parse().ok();
        let kind = match *rest.get(1)? {
            "check" => OptionKind::Check,
            "spin" => OptionKind::spin(bound("min"), bound("max")),
            "combo" => {
                let choice =
                    |words: &[&str]| Some(words.split(|&word| word == "default").next()?.join(" "));
                OptionKind::Combo(after("var").filter_map(choice).collect())
            }
            "button" => OptionKind::Button,
            _ => OptionKind::Text { default: rest.get(3..).unwrap_or_default().join(" ") },
        };
        Some(Self { name: name.join(" "), kind })
    }

    /// Reads the value of a CECP `option` feature, like `Resign Threshold -spin 800 200 1200`.
    pub(crate) fn from_cecp(text: &str) -> Option<Self> {
        let text = (text.len() <= MAX_BYTES).then_some(text)?;
        text.match_indices(" -").find_map(|(end, mark)| {
            let declaration = &text[end + mark.len()..];
            let (kind, rest) = declaration.split_once(' ').unwrap_or((declaration, ""));
            let number = |index| rest.split_whitespace().nth(index)?.parse().ok();
            // A star marks the current choice.
            let choice = |text: &str| text.trim().trim_start_matches('*').into();
            let kind = match kind {
                "check" => OptionKind::Check,
                "spin" | "slider" => OptionKind::spin(number(1), number(2)),
                "combo" => OptionKind::Combo(rest.split("///").map(choice).collect()),
                "button" | "save" | "reset" => OptionKind::Button,
                "string" | "file" | "path" => OptionKind::Text { default: rest.trim().into() },
                _ => return None,
            };
            Some(Self { name: text[..end].into(), kind })
        })
    }

    /// Whether this is the option called `name`, in any case.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn set_to(&self, value: &str) -> Result<Setting> {
        let lower = value.to_lowercase();
        let (accepted, expected) = match &self.kind {
            OptionKind::Check => {
                let spellings = [("true", "1"), ("false", "0")];
                let found =
                    spellings.into_iter().find(|&(word, digit)| lower == word || lower == digit);
                (found.map(|(word, _)| word.into()), "true or false".into())
            }
            OptionKind::Spin { min, max } => {
                let number = value.parse().ok().filter(|number| (min..=max).contains(&number));
                let expected = format!("a whole number from {min} to {max}");
                (number.map(|number: i64| number.to_string()), expected)
            }
            OptionKind::Combo(choices) => {
                let choice = choices.iter().find(|choice| choice.to_lowercase() == lower);
                (choice.cloned(), format!("one of: {}", choices.join(", ")))
            }
            OptionKind::Button => (
                matches!(&*lower, "" | "true").then(String::new),
                "no value, as it is a button".into(),
            ),
            OptionKind::Text { .. } => (Some(value.into()), String::new()),
        };
        accepted.map(|value| Setting { option: self.clone(), value }).ok_or_else(|| {
            Error::new(format!("the engine's option `{}` cannot be `{value}`", self.name))
                .help(format!("give it {expected}"))
        })
    }
}

impl OptionKind {
    /// A range in which a missing bound sets no limit.
    pub fn spin(min: Option<i64>, max: Option<i64>) -> Self {
        Self::Spin { min: min.unwrap_or(i64::MIN), max: max.unwrap_or(i64::MAX) }
    }
}

/// Each of `own`, which the engine must declare.
pub(crate) fn required(declared: &[DeclaredOption], own: &[EngineOption]) -> Result<Vec<Setting>> {
    let set = |EngineOption { name, value }: &EngineOption| {
        let option = declared.iter().find(|option| option.is(name)).ok_or_else(|| {
            Error::new(format!("the engine has no option `{name}`"))
                .suggest(name, declared.iter().map(|option| &option.name))
        });
        option?.set_to(value)
    };
    own.iter().map(set).collect()
}

/// What to send to an engine, in order: our defaults, and then those of `chosen` that it declares.
pub(crate) fn settings(
    declared: &[DeclaredOption],
    chosen: &[EngineOption],
) -> Result<Vec<Setting>> {
    let set = |name: &str, value: &str| {
        Some(declared.iter().find(|option| option.is(name))?.set_to(value))
    };
    let chosen = chosen.iter().filter_map(|option| set(&option.name, &option.value));
    let chosen: Vec<Setting> = chosen.collect::<Result<_>>()?;

    let has_elo = value_of(&chosen, ELO).is_some();
    if has_elo && value_of(&chosen, LIMIT_STRENGTH) == Some("false") {
        let error = Error::new(format!("the engine ignores {ELO} while {LIMIT_STRENGTH} is false"));
        return Err(error.help("leave out one of the two"));
    } else if value_of(&chosen, CHESS960) == Some("true") {
        let error = Error::new(format!("{CHESS960} is set for each game, from its opening"));
        return Err(error.help("leave it out, and give Chess960 positions as --openings"));
    }
    // For a fair match, each side has one core and no book.
    let defaults = [("Threads", "1"), (OWN_BOOK, "false")];
    let defaults = defaults.into_iter().chain(has_elo.then_some((LIMIT_STRENGTH, "true")));
    Ok(defaults.filter_map(|(name, value)| set(name, value)?.ok()).chain(chosen).collect())
}

/// The last value that `settings` give to an option.
pub(crate) fn value_of<'a>(settings: &'a [Setting], name: &str) -> Option<&'a str> {
    settings.iter().rfind(|setting| setting.option.is(name)).map(|setting| &*setting.value)
}
