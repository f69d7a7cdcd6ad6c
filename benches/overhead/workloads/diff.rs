//! `judge diff` on large files.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::Result;
use crate::lab::Lab;
use crate::measure::interleave;
use crate::table::{Row, Target};

/// Writes one line of a file from a random number.
type Line = fn(&mut dyn Write, u64) -> io::Result<()>;

/// Each kind of answer line below takes about this many bytes.
const LINE_BYTES: usize = 10;

pub fn large_files(lab: &Lab) -> Result<Vec<Row>> {
    let lines = lab.size(5_000_000, 100_000);
    let integers: Line = |file, n| writeln!(file, "{} {}", n % 100_000, (n >> 32) % 1000);
    let respaced: Line = |file, n| writeln!(file, "{}  {} ", n % 100_000, (n >> 32) % 1000);
    let floats: Line = |file, n| writeln!(file, "{:.6}", (n % 100_000_000) as f64 / 1e6);
    let nudged: Line = |file, n| {
        let nudge = ((n >> 32) % 900) as f64 - 449.5;
        writeln!(file, "{:.10}", (n % 100_000_000) as f64 / 1e6 + nudge / 1e9)
    };
    let size = lines * LINE_BYTES / 1_000_000;
    let tolerance = "--absolute-tolerance 1e-6 --relative-tolerance 1e-6";
    [
        (format!("{size} MB, equal bytes"), [integers, integers], "", 1.5),
        (format!("{size} MB, other spacing on every line"), [integers, respaced], "", 6.0),
        (format!("{lines} floats within the tolerance"), [floats, nudged], tolerance, 12.0),
    ]
    .into_iter()
    .map(|(label, [answer, output], flags, target)| {
        for (name, line) in [("answer", answer), ("copy", answer), ("output", output)] {
            write_lines(lab, name, lines, line)?;
        }
        let judge = format!("judge diff answer output {flags}");
        let [floor, timed] =
            interleave(lab.rounds(11), || Ok([lab.time("cmp answer copy")?, lab.time(&judge)?]))?;
        // A judge that accepted without reading to the end would not notice this.
        writeln!(File::options().append(true).open(lab.path("output"))?, "extra")?;
        lab.finish(&mut lab.command(&judge)?, 1, false)?;
        Ok(Row::new(format!("`diff`, {label}"), floor, timed, Target::Time(target)))
    })
    .collect()
}

fn write_lines(lab: &Lab, name: &str, lines: usize, line: Line) -> Result<()> {
    let mut file = BufWriter::with_capacity(1 << 20, File::create(lab.path(name))?);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..lines).try_for_each(|_| line(&mut file, random.next_u64()))?;
    Ok(file.into_inner()?.sync_all()?)
}
