//! Puts the parser's and serde's complaints into words that help whoever wrote the file.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::text::{did_you_mean, shorten};

pub fn syntax_help(text: &str, span: &Range<usize>, message: &str) -> Option<String> {
    let start = text.get(..span.start)?.rfind('\n').map_or(0, |feed| feed + 1);
    let line = text[start..].lines().next()?;
    let help = if line.contains(['“', '”', '‘', '’']) {
        "this line has curly quotes; TOML needs straight ones"
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{200b}']) {
        "this line has a no-break, wide or zero-width space; TOML needs plain ones"
    } else if message.contains("escape") && line.contains('\\') {
        "write paths with `/`, or put the text in 'single quotes' to keep its backslashes"
    } else if line.split_once('=').is_some_and(|(_, value)| lacks_quotes(value.trim())) {
        "put the value in quotes"
    } else {
        return None;
    };
    Some(help.to_owned())
}

fn lacks_quotes(value: &str) -> bool {
    value.contains(char::is_alphabetic)
        && !value.contains(['"', '\'', '[', '{'])
        && !["true", "false"].iter().any(|word| value.to_lowercase().starts_with(word))
}

/// Puts serde's message in the words of TOML.
pub fn explain(message: &str) -> Diagnostic {
    for (opening, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        let Some((name, expected)) =
            message.strip_prefix(opening).and_then(|rest| rest.rsplit_once("`, expected "))
        else {
            continue;
        };
        let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
        let help = did_you_mean(name, known.iter().copied())
            .unwrap_or_else(|| format!("the {noun}s here are {}", known.join(", ")));
        return Diagnostic::new(format!("unknown {noun} `{}`", shorten(name, 60))).help(help);
    }
    let words = [
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("a sequence", "a list"),
        ("sequence", "a list"),
        ("a map", "a table"),
        (": map", ": a table"),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
    ];
    let message = words.iter().fold(message.to_owned(), |text, (from, to)| text.replace(from, to));
    let help = (message == "found a table, expected a list")
        .then(|| "a table that can be repeated has double brackets, as in `[[case]]`".to_owned());
    Diagnostic::new(shorten(&message, 300)).help(help)
}
