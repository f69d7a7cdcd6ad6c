//! A diff, with the answer's line numbers beside the output's.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{BAD, DIM, GOOD, paint};
use crate::compare::{Diff, DiffLine};
use crate::text::printable;

pub fn render(diff: &Diff) -> String {
    let numbers = diff.lines.iter().flat_map(|line| [line.answer_line, line.output_line]);
    let digits = numbers.flatten().max().unwrap_or(0).to_string().len();
    let mut text = format!("  {}  {}\n", paint(GOOD, "- expected"), paint(BAD, "+ got"));
    for line in &diff.lines {
        let [answer, output] = [line.answer_line, line.output_line]
            .map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        let gutter = paint(DIM, format!("  {answer:>digits$} {output:>digits$} │"));
        let (sign, style) = match (line.answer_line, line.output_line) {
            (Some(_), None) => ('-', GOOD),
            (None, Some(_)) => ('+', BAD),
            _ => (' ', Style::new()),
        };
        let [before, marked, after] = parts(line);
        let rest = paint(style.bold(), &marked) + &paint(style, &after);
        _ = writeln!(text, "{gutter} {}{rest}", paint(style, format!("{sign} {before}")));
        if sign == '+' && !marked.is_empty() && !(before.is_empty() && after.is_empty()) {
            let gutter = paint(DIM, format!("  {:1$} │", "", 2 * digits + 1));
            let carets = paint(style, "^".repeat(marked.width()));
            _ = writeln!(text, "{gutter}   {:1$}{carets}", "", before.width());
        }
    }
    if !diff.omitted.is_empty() {
        _ = writeln!(text, "  {}", paint(DIM, format!("… {}", printable(&diff.omitted))));
    }
    text
}

/// The text before the mark, in it, and after it.
fn parts(line: &DiffLine) -> [String; 3] {
    let (start, end) = line.mark.unwrap_or_default();
    let part = |from: usize, to: usize| {
        printable(line.text.chars().take(to).skip(from).collect::<String>())
    };
    [part(0, start), part(start, end), part(end.max(start), usize::MAX)]
}
