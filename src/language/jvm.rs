//! The JVM's rules about names, which contestants' files seldom follow.

use std::path::Path;

use cafebabe::MethodAccessFlags;

/// The name of the public top-level class in a Java source, which the file must bear.
pub fn public_class(source: &str) -> Option<String> {
    let code = top_level_code(source);
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut words = code.split(|c| !in_word(c)).filter(|word| !word.is_empty());
    words.find(|&word| word == "public")?;
    words.find(|word| ["class", "interface", "enum", "record"].contains(word))?;
    words.next().map(str::to_owned)
}

/// The source without comments, literals and anything in braces or parentheses.
fn top_level_code(mut rest: &str) -> String {
    let (mut code, mut depth) = (String::new(), 0usize);
    while let Some(c) = rest.chars().next() {
        let enclosures =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = enclosures.iter().find(|(open, _)| rest.starts_with(open)) {
            rest = after(&rest[open.len()..], close, !open.starts_with('/'));
            code.push(' ');
            continue;
        }
        match c {
            '{' | '(' => depth += 1,
            '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        code.push(if depth == 0 { c } else { ' ' });
        rest = &rest[c.len_utf8()..];
    }
    code
}

fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        if let Some(rest) = text[at..].strip_prefix(close) {
            return rest;
        }
        if c == '\\' && has_escapes {
            characters.next();
        }
    }
    ""
}

/// The class under `folder` that has a `main` method; among several, the first in `preferred`.
pub fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let classes = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    classes
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "class"))
        .filter_map(|entry| runnable_class(&std::fs::read(entry.path()).ok()?))
        .min_by_key(|(is_classic, name)| {
            let is = |wanted: &&str| name == wanted || name.ends_with(&format!(".{wanted}"));
            (!is_classic, preferred.iter().position(is).unwrap_or(usize::MAX))
        })
        .map(|(_, name)| name)
}

/// Whether the class's `main` is one that every Java version starts, and the class's name.
fn runnable_class(bytes: &[u8]) -> Option<(bool, String)> {
    let class = cafebabe::parse_class_with_options(
        bytes,
        cafebabe::ParseOptions::default().parse_bytecode(false),
    )
    .ok()?;
    let is_classic = (class.methods.iter().filter(|method| method.name == "main"))
        .map(|method| {
            method.access_flags.contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC)
                && method.descriptor.to_string() == "([Ljava/lang/String;)V"
        })
        .max()?;
    Some((is_classic, class.this_class.to_string().replace('/', ".")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_top_level_public_class_names_the_file() {
        let source = r#"
            // public class Comment
            class Helper { public class Inner {} String s = "} public class \" Text"; char c = '{'; }
            @SuppressWarnings({"a"}) public final class Main<T> {}"#;
        assert_eq!(public_class(source).as_deref(), Some("Main"));
        assert_eq!(public_class("class A { public static class B {} }"), None);
    }
}
