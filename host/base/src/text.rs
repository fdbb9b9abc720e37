//! Numbers and names as people write them.

use std::borrow::Cow;

/// A number as Rust reads it, from one with a typographic minus or a decimal comma. A comma that
/// could also separate thousands is left for the parser to refuse.
pub fn plain_number(text: &str) -> Cow<'_, str> {
    let groups_thousands = text.split_once(',').is_some_and(|(whole, fraction)| {
        fraction.len() == 3 && whole.contains(|digit| ('1'..='9').contains(&digit))
    });
    match (text.contains(['−', '–', ',']), groups_thousands) {
        (false, _) | (_, true) => text.into(),
        _ => text.replace(['−', '–'], "-").replace(',', ".").into(),
    }
}

/// The words of `text`, with one space between each two.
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
