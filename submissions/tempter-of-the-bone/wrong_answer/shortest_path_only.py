"""Finds the shortest walk with a breadth-first search, and allows no other."""

import sys


def shortest(rows: list[str]) -> int:
    cells = {complex(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}
    queue = [(cell, 0) for cell, symbol in cells.items() if symbol == "S"]
    for cell, steps in queue:
        for beside in (cell + 1, cell - 1, cell + 1j, cell - 1j):
            symbol = cells.pop(beside, "X")
            if symbol == "D":
                return steps + 1
            if symbol == ".":
                queue.append((beside, steps + 1))
    return -1


for line in sys.stdin:
    n, _, t = map(int, line.split())
    if n == 0:
        break
    print("YES" if shortest([input() for _ in range(n)]) == t else "NO")
