//! Reads the names that other judges give to inputs and answers, such as `input/input07.txt`.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Input,
    Answer,
}

impl Side {
    fn named(word: &str) -> Option<Self> {
        match &*word.to_ascii_lowercase() {
            "i" | "in" | "inp" | "input" | "inputs" => Some(Self::Input),
            "o" | "out" | "output" | "outputs" | "ans" | "answer" | "answers" | "expected" => {
                Some(Self::Answer)
            }
            _ => None,
        }
    }
}

/// The case that a file would belong to, and as what. `path` is from the folder of cases.
pub fn read(path: &str) -> Option<(String, Side)> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let (sided, mut parts): (Vec<_>, Vec<_>) =
        (folders.split_terminator('/')).partition(|folder| Side::named(folder).is_some());
    let file = match file.rsplit_once('.') {
        Some((stem, end)) if ["txt", "dat"].contains(&&*end.to_ascii_lowercase()) => stem,
        _ => file,
    };
    let (name, side) = match file.rsplit_once('.') {
        Some((stem, "a" | "ok" | "sol")) => (stem.to_owned(), Side::Answer),
        Some((stem, end)) if let Some(side) = Side::named(end) => (stem.to_owned(), side),
        Some((_, end)) if !is_number(end) => return None,
        _ => {
            let of_folder = || Side::named(sided.last()?);
            let bare =
                || Some((file.to_owned(), of_folder().or(is_number(file).then_some(Side::Input))?));
            // Without a number, `input.txt` and `output.txt` are most likely someone's scratch.
            without_side(file).or_else(bare).filter(|(name, _)| {
                !sided.is_empty() || name.contains(|c: char| c.is_ascii_digit())
            })?
        }
    };
    parts.push(&name);
    (!name.is_empty()).then(|| (parts.join("/"), side))
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A name less its last word that names a side, and that side.
fn without_side(name: &str) -> Option<(String, Side)> {
    const JOINTS: [char; 4] = ['.', '-', '_', ' '];
    let mut start = name.len();
    for word in name.rsplit(|c: char| !c.is_alphabetic()) {
        start -= word.len();
        if let Some(side) = Side::named(word) {
            let rest =
                name[..start].trim_end_matches(JOINTS).to_owned() + &name[start + word.len()..];
            return Some((rest.trim_start_matches(JOINTS).to_owned(), side));
        }
        start = name.floor_char_boundary(start.saturating_sub(1));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_of_a_case_give_one_name() {
        let pairs = [
            ("input1.txt", "output1.txt", "1"),
            ("sample/in2.TXT", "sample/ans2.TXT", "sample/2"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("in/big.txt", "out/big.txt", "big"),
            ("g/input/1.in", "g/output/1.out", "g/1"),
            ("01", "01.a", "01"),
            ("I.1", "O.1", "1"),
            ("x.in.1", "x.out.1", "x.1"),
            ("b.in.txt", "b.out.txt", "b"),
            ("題→test_3_input.txt", "題→test_3_expected.txt", "題→test_3"),
        ];
        for (input, answer, name) in pairs {
            assert_eq!(read(input), Some((name.to_owned(), Side::Input)), "{input}");
            assert_eq!(read(answer), Some((name.to_owned(), Side::Answer)), "{answer}");
        }
        for other in ["input.txt", "input1.py", "notes2.txt", "print1", "in/README.md", "in/in"] {
            assert_eq!(read(other), None, "{other}");
        }
    }
}
