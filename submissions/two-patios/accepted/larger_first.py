"""Finds the most nearly equal patios and prints the larger first, so it differs from the jury."""

from math import isqrt


def patios(tiles: int) -> str:
    for small in range(isqrt(tiles // 2), -1, -1):
        rest = tiles - small * small
        if isqrt(rest) ** 2 == rest:
            return f"{isqrt(rest)} {small}"
    return "impossible"


for _ in range(int(input())):
    print(patios(int(input())))
