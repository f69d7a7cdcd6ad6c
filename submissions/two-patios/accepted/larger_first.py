"""Finds the most nearly equal patios and prints the larger first, so it differs from the jury."""

from math import isqrt


def patios(tiles: int) -> str:
    for large in range(isqrt(tiles // 2), isqrt(tiles) + 1):
        small = isqrt(tiles - large * large)
        if small <= large and small * small + large * large == tiles:
            return f"{large} {small}"
    return "impossible"


for _ in range(int(input())):
    print(patios(int(input())))
