def escapes(free: set[complex], dog: complex, door: complex, t: int) -> bool:
    # Always takes the step that leads farthest from the door while there is time to come back.
    def distance(cell: complex) -> float:
        return abs((cell - door).real) + abs((cell - door).imag)

    for left in range(t - 1, 0, -1):
        steps = [dog + d for d in (1, -1, 1j, -1j) if dog + d in free and distance(dog + d) <= left]
        if not steps:
            return False
        dog = max(steps, key=distance)
        free.remove(dog)
    return distance(dog) == 1


while (header := input().split()) != ["0", "0", "0"]:
    n, m, t = map(int, header)
    cells = {complex(r, c): symbol for r in range(n) for c, symbol in enumerate(input())}
    where = {symbol: cell for cell, symbol in cells.items()}
    floor = {cell for cell, symbol in cells.items() if symbol == "."}
    print("YES" if escapes(floor, where["S"], where["D"], t) else "NO")
