//! Tempter of the Bone: can the dog step onto the door at exactly second T, never waiting and
//! never entering a cell twice?

mod cells;
mod explain;
#[cfg(test)]
mod proofs;
mod read;
mod search;

use std::io::{BufRead, BufWriter, Read, Write};

use super::{Detail, SolveError};
use cells::Cells;
use read::MazeReader;

/// The most rows, and the most columns, that a maze has.
const LONGEST_SIDE: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Maze {
    rows: u32,
    columns: u32,
    /// The second at which the door opens.
    seconds: u32,
    start: Cells,
    door: Cells,
    /// Every cell but the walls, the start and the door.
    floor: Cells,
}

/// Answers each maze of the input. The mazes before a malformed one still get their answers.
pub fn solve(
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    detail: Detail,
) -> Result<(), SolveError> {
    let mut output = BufWriter::new(output);
    let answered = answer_all(MazeReader::new(input), &mut output, detail);
    let flushed = output.flush();
    answered.and(flushed.map_err(SolveError::from))
}

fn answer_all(
    mut mazes: MazeReader<impl Read>,
    output: &mut impl Write,
    detail: Detail,
) -> Result<(), SolveError> {
    while let Some(maze) = mazes.next_maze()? {
        let walk = search::find_walk(&maze);
        output.write_all(if walk.is_some() { b"YES\n" } else { b"NO\n" })?;
        if detail == Detail::Explained {
            explain::write(output, &maze, walk.as_ref())?;
        }
        // Someone who types mazes should see each answer before typing the next.
        if mazes.is_drained() {
            output.flush()?;
        }
    }
    Ok(())
}
