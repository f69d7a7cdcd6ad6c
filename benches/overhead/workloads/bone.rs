//! The built-in Tempter of the Bone solver against the search that textbooks give.

use std::fmt::Write;
use std::fs::File;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::Result;
use crate::lab::{Lab, ensure};
use crate::measure::interleave;
use crate::table::{Row, Target};

const TEXTBOOK: &str =
    include_str!("../../../submissions/tempter-of-the-bone/accepted/textbook.cpp");
const SIDE: usize = 6;
const LONGEST_TIME: usize = 49;

pub fn against_the_textbook(lab: &Lab) -> Result<Vec<Row>> {
    let count = lab.size(40, 1);
    lab.write("mazes", mazes(count)?)?;
    lab.write("problems/bone/problem.toml", "reference = \"builtin:tempter-of-the-bone\"\n")?;
    lab.write("textbook.cpp", TEXTBOOK)?;
    lab.time("g++ -O2 -static -o textbook textbook.cpp")?;

    // The textbook takes long enough for one run to be steady.
    let mut textbook = lab.command("./textbook")?;
    let floor = lab.finish(textbook.stdin(File::open(lab.path("mazes"))?), 0, false)?;
    let answers = lab.printed()?;
    ensure(answers.lines().count() == count * LONGEST_TIME, "the textbook skipped mazes")?;
    let [judge] = interleave(lab.rounds(11), || {
        let sample = lab.time("judge solve bone mazes")?;
        ensure(lab.printed()? == answers, "the solver and the textbook disagree")?;
        Ok([sample])
    })?;
    let label = format!("`solve`, {count} mazes of 6×6, each with every T");
    Ok(vec![Row::new(label, floor, judge, Target::Speed(500.0))])
}

/// Mazes with no wall, then one, two and three in turn.
fn mazes(count: usize) -> Result<String> {
    let mut random = ChaCha8Rng::seed_from_u64(1010);
    let mut text = String::new();
    for index in 0..count {
        let mut cells = [b'.'; SIDE * SIDE];
        for &piece in &b"SDXXX"[..2 + index % 4] {
            let free: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == b'.').collect();
            cells[free[random.next_u32() as usize % free.len()]] = piece;
        }
        let rows = String::from_utf8(cells.chunks(SIDE).collect::<Vec<_>>().join(&b'\n'))?;
        for time in 1..=LONGEST_TIME {
            writeln!(text, "{SIDE} {SIDE} {time}\n{rows}")?;
        }
    }
    Ok(text + "0 0 0\n")
}
