//! Command lines as text: splitting one that a user wrote, and quoting one for a user to paste.
//!
//! Unix follows the POSIX shell. Windows follows what cmd and PowerShell have in common.

/// Splits a command into words, though no shell runs it. Gives nothing if a quote is left open.
pub fn split(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { windows::split(command) } else { shell_words::split(command).ok() }
}

/// Quotes one argument, if it needs that.
pub fn quote(word: &str) -> String {
    if cfg!(windows) { windows::quote(word) } else { shell_words::quote(word).into() }
}

/// Quotes the first word of a command, if it needs that.
pub fn quote_program(path: &str) -> String {
    if cfg!(windows) { windows::quote_program(path) } else { quote(path) }
}

/// The command line for a program and its arguments.
pub fn join(words: &[String]) -> String {
    let program = words.iter().take(1).map(|path| quote_program(path));
    program.chain(words.iter().skip(1).map(|word| quote(word))).collect::<Vec<_>>().join(" ")
}

mod windows {
    /// A backslash is an ordinary character. Double quotes group, and `""` inside them is one quote.
    /// Single quotes group only at the start of a word or after `=`, as a path may hold `O'Brien`.
    pub fn split(command: &str) -> Option<Vec<String>> {
        let (mut words, mut word, mut open) = (Vec::new(), None::<String>, None);
        let mut characters = command.chars().peekable();
        while let Some(character) = characters.next() {
            let starts_value = word.as_ref().is_none_or(|word| word.ends_with('='));
            match (open, character) {
                (None, _) if character.is_ascii_whitespace() => words.extend(word.take()),
                (None, '"') => open = Some('"'),
                (None, '\'') if starts_value => open = Some('\''),
                (Some('"'), '"') if characters.next_if_eq(&'"').is_some() => {
                    word.get_or_insert_default().push('"');
                }
                (Some(quote), _) if quote == character => {
                    word.get_or_insert_default();
                    open = None;
                }
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
        open.is_none().then_some(words)
    }

    /// Double quotes are the only kind that both shells know. They do not stop cmd from expanding
    /// `%name%`, or PowerShell `$name` and backticks, and the two share no escape that does.
    pub fn quote(word: &str) -> String {
        // PowerShell reads a comment at `#`, and cuts an option like `-a.b` in two.
        let is_syntax = word.starts_with('#') || word.starts_with('-') && word.contains(['.', ':']);
        if !word.is_empty() && !is_syntax && word.chars().all(is_plain) {
            return word.into();
        }
        // The C runtime halves the backslashes that come before a quote.
        let parts = word.split('"').map(|part| {
            let backslashes = &part[part.trim_end_matches('\\').len()..];
            format!("\"{part}{backslashes}\"")
        });
        parts.collect()
    }

    /// PowerShell takes a line that starts with a quote for a string, and cmd rejects its remedy,
    /// `&`. Both run `C:\"Program Files"\x.exe`.
    pub fn quote_program(path: &str) -> String {
        let parts = path.split(['\\', '/']).map(|part| match part.chars().all(is_plain) {
            true => part.into(),
            false => format!("\"{part}\""),
        });
        let path = parts.collect::<Vec<_>>().join("\\");
        if path.starts_with('"') { format!(".\\{path}") } else { path }
    }

    fn is_plain(character: char) -> bool {
        character.is_alphanumeric() || r"-_.:/\+#".contains(character)
    }
}

#[cfg(test)]
mod tests {
    use super::windows;

    #[test]
    fn windows_commands_keep_their_backslashes() {
        let cases: [(&str, &[&str]); 7] = [
            (r"C:\engines\x.exe -flag", &[r"C:\engines\x.exe", "-flag"]),
            (r#""C:\Program Files\x.exe"  "D:\a b\""#, &[r"C:\Program Files\x.exe", r"D:\a b\"]),
            (r"'C:\Program Files\x.exe' --book='a b'", &[r"C:\Program Files\x.exe", "--book=a b"]),
            (r"C:\Users\O'Brien\x.exe #1", &[r"C:\Users\O'Brien\x.exe", "#1"]),
            (r#"\\host\"a b"\x.exe "" ''"#, &[r"\\host\a b\x.exe", "", ""]),
            (r#"x "a ""b"" c""#, &["x", r#"a "b" c"#]),
            (" ", &[]),
        ];
        for (command, words) in cases {
            assert_eq!(windows::split(command).unwrap(), words, "{command}");
        }
        assert_eq!(windows::split(r#"x "open"#), None);
        assert_eq!(windows::split("x 'open"), None);
    }

    #[test]
    fn windows_arguments_are_quoted_for_cmd_and_powershell() {
        for plain in [r"C:\runs\a", r"runs\", "run#any", "--out", "10m", "é"] {
            assert_eq!(windows::quote(plain), plain);
        }
        for word in ["", "game time = 0.1", "a,b", "a&b", "(a)", "it's", "#a", "@a", "-a.b"] {
            assert_eq!(windows::quote(word), format!("\"{word}\""));
        }
        assert_eq!(windows::quote(r"my runs\"), r#""my runs\\""#);
        assert_eq!(windows::quote(r#"a "b\" c"#), r#""a ""b\\"" c""#);
    }

    #[test]
    fn a_windows_program_never_starts_with_a_quote() {
        for (path, quoted) in [
            ("broodmate", "broodmate"),
            ("target/release/broodmate.exe", r"target\release\broodmate.exe"),
            (r"C:\Program Files (x86)\b.exe", r#"C:\"Program Files (x86)"\b.exe"#),
            (r"my tools\b.exe", r#".\"my tools"\b.exe"#),
            (r"\\host\a b\b.exe", r#"\\host\"a b"\b.exe"#),
        ] {
            assert_eq!(windows::quote_program(path), quoted);
        }
    }

    #[cfg(unix)]
    #[test]
    fn unix_follows_the_posix_shell() {
        let words = ["my tools/b", "--set", "a = it's", ""].map(String::from);
        assert_eq!(super::join(&words), shell_words::join(&words));
        assert_eq!(super::split(r"a\ b 'c d'").unwrap(), ["a b", "c d"]);
    }
}
