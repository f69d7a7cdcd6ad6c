//! Finds the name that a mistyped one was meant to be.

/// The candidate most like `typed`, however unlike it is.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    best(typed, candidates).map(|(_, name)| name)
}

/// The candidate most like `typed`, if it is close.
pub fn close_match<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    best(typed, candidates).filter(|(likeness, _)| *likeness >= 0.5).map(|(_, name)| name)
}

/// A hint that names the candidate most like `typed`, if one is close.
pub fn did_you_mean<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let candidates: Vec<_> = candidates.into_iter().collect();
    let name = close_match(typed, candidates.iter().copied())?;
    // A word that a few names share could be short for any of them.
    let mut names: Vec<_> = candidates.into_iter().filter(|name| name.contains(typed)).collect();
    if names.len() > 3 || !names.contains(&name) {
        names = vec![name];
    }
    Some(format!("did you mean `{}`?", names.join("` or `")))
}

fn best<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<(f64, &'a str)> {
    // Comparing costs the product of the lengths, and no real name is this long.
    let fold = |name: &str| name.to_lowercase().chars().take(128).collect::<String>();
    let typed = fold(typed);
    candidates
        .into_iter()
        .map(|name| (likeness(&typed, &fold(name)), name))
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
}

fn likeness(typed: &str, name: &str) -> f64 {
    let edits = strsim::normalized_damerau_levenshtein(typed, name);
    let contained =
        typed.len().min(name.len()) >= 3 && (name.contains(typed) || typed.contains(name));
    if contained { 0.5 + edits / 2.0 } else { edits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn close_names_are_suggested_and_far_ones_are_not() {
        let keys = ["time", "memory", "tempter-of-the-bone"];
        assert_eq!(did_you_mean("tiem", keys).unwrap(), "did you mean `time`?");
        assert_eq!(did_you_mean("memory_limit", keys).unwrap(), "did you mean `memory`?");
        assert_eq!(nearest("Bone", keys), Some("tempter-of-the-bone"));
        assert_eq!(
            did_you_mean("bone", ["a-bone", "bone-b"]).unwrap(),
            "did you mean `a-bone` or `bone-b`?"
        );
        assert_eq!(did_you_mean("zzz", keys), None);
    }
}
