// A search that drops the floor from which the door can no longer be reached in time.
use std::io::{read_to_string, stdin};

/// Cells are bits, eight to a row.
fn neighbours(cells: u64) -> u64 {
    cells << 1 | cells >> 1 | cells << 8 | cells >> 8
}

fn in_reach(door: u64, floor: u64, steps: u32) -> u64 {
    (0..steps).fold(door, |reached, _| reached | neighbours(reached) & floor) & floor
}

fn escapes(dog: u64, door: u64, floor: u64, seconds: u32) -> bool {
    if seconds == 1 {
        return neighbours(dog) & door != 0;
    }
    let floor = in_reach(door, floor, seconds - 1);
    floor.count_ones() >= seconds - 1
        && [dog << 1, dog >> 1, dog << 8, dog >> 8]
            .iter()
            .any(|&next| next & floor != 0 && escapes(next, door, floor ^ next, seconds - 1))
}

fn main() {
    let input = read_to_string(stdin()).unwrap();
    let mut words = input.split_whitespace();
    loop {
        let [rows, _, seconds] = [(); 3].map(|()| words.next().unwrap().parse::<u32>().unwrap());
        if rows == 0 {
            break;
        }
        let (mut start, mut door, mut floor, mut parity) = (0, 0, 0, seconds);
        for (row, line) in (0..rows).zip(&mut words) {
            for (column, symbol) in (0..).zip(line.chars()) {
                let cell = 1 << (row * 8 + column);
                match symbol {
                    'S' => (start, parity) = (cell, parity + row + column),
                    'D' => (door, parity) = (cell, parity + row + column),
                    '.' => floor |= cell,
                    _ => {}
                }
            }
        }
        let found = parity % 2 == 0 && escapes(start, door, floor, seconds);
        println!("{}", if found { "YES" } else { "NO" });
    }
}
