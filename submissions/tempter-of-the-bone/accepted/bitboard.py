"""A search that floods from the door, peels off dead ends and counts the cells of each colour."""

import sys
from functools import lru_cache

# Cells are bits, eight to a row.
BLACK = 0xAA55_AA55_AA55


def neighbours(cells: int) -> int:
    return cells << 1 | cells >> 1 | cells << 8 | cells >> 8


def usable(floor: int, dog: int, door: int, steps: int) -> int:
    reached = door
    for _ in range(steps - 1):
        wider = reached | neighbours(reached) & floor
        if wider == reached:
            break
        reached = wider
    floor &= reached
    while True:
        free = floor | dog | door
        left, right, up, down = free >> 1, free << 1, free >> 8, free << 8
        kept = floor & (left & right | up & down | (left | right) & (up | down))
        if kept == floor:
            return floor
        floor = kept


@lru_cache(maxsize=4096)
def escapes(floor: int, dog: int, door: int, steps: int) -> bool:
    if steps == 1:
        return bool(neighbours(dog) & door)
    floor = usable(floor, dog, door, steps)
    same = floor & (BLACK if dog & BLACK else ~BLACK)
    if bin(same).count("1") < (steps - 1) // 2 or bin(floor ^ same).count("1") < steps // 2:
        return False
    moves = (dog << 1, dog >> 1, dog << 8, dog >> 8)
    return any(escapes(floor ^ cell, cell, door, steps - 1) for cell in moves if cell & floor)


def main() -> None:
    words = iter(sys.stdin.read().split())
    while rows := int(next(words)):
        _, seconds = next(words), int(next(words))
        cells = dict.fromkeys("SDX.", 0)
        for row in range(rows):
            for column, symbol in enumerate(next(words)):
                cells[symbol] |= 1 << (row * 8 + column)
        same_colour = bool(cells["S"] & BLACK) == bool(cells["D"] & BLACK)
        right_parity = same_colour == (seconds % 2 == 0)
        found = right_parity and escapes(cells["."], cells["S"], cells["D"], seconds)
        print("YES" if found else "NO")


main()
