pairs = {a * a + b * b: f"{a} {b}" for a in range(32) for b in range(32)}
for _ in range(int(input())):
    print(pairs.get(int(input()), "impossible"))
