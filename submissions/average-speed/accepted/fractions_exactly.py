"""Adds the times as exact fractions, and prints more or fewer digits than the jury does."""

from fractions import Fraction

legs = [tuple(map(int, input().split())) for _ in range(int(input()))]
seconds = sum(Fraction(length, speed) for length, speed in legs)
print(float(sum(length for length, _ in legs) / seconds))
