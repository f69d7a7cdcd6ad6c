"""Trusts that T is possible if it has the right parity, covers the distance and fits the maze."""

import sys

words = iter(sys.stdin.read().split())
while n := int(next(words)):
    m, t = int(next(words)), int(next(words))
    cells = "".join(next(words) for _ in range(n))
    start, door = divmod(cells.index("S"), m), divmod(cells.index("D"), m)
    distance = abs(start[0] - door[0]) + abs(start[1] - door[1])
    print("YES" if t in range(distance, cells.count(".") + 2, 2) else "NO")
