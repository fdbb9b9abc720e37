//! Normalises typed numbers and names.

use std::borrow::Cow;

/// The advice for a number whose comma [`plain_number`] has left.
pub const AMBIGUOUS_COMMA: &str = "its comma could mark decimals or thousands; write 1.234 or 1234";

/// Replaces a typographic minus with `-` and a decimal comma with `.`. A comma that could also
/// separate thousands is left for the parser to reject.
pub fn plain_number(text: &str) -> Cow<'_, str> {
    let groups_thousands = text.split_once(',').is_some_and(|(whole, fraction)| {
        fraction.len() == 3 && whole.contains(|digit| ('1'..='9').contains(&digit))
    });
    match (text.contains(['−', '–', ',']), groups_thousands) {
        (false, _) | (_, true) => text.into(),
        _ => text.replace(['−', '–'], "-").replace(',', ".").into(),
    }
}

/// Replaces with a space each zero-width character that web pages leave in copied text.
pub fn visible(text: &str) -> Cow<'_, str> {
    const INVISIBLE: [char; 6] =
        ['\u{200B}', '\u{200E}', '\u{200F}', '\u{2060}', '\u{FEFF}', '\u{AD}'];
    if text.is_ascii() || !text.contains(INVISIBLE) {
        text.into()
    } else {
        text.replace(INVISIBLE, " ").into()
    }
}

/// `text` trimmed, with each run of whitespace replaced by one space.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::plain_number;

    #[test]
    fn numbers_are_made_plain_unless_a_comma_is_ambiguous() {
        for (typed, plain) in [("−1,5", "-1.5"), ("0,125", "0.125"), ("1,000", "1,000"), ("7", "7")]
        {
            assert_eq!(plain_number(typed), plain);
        }
    }
}
