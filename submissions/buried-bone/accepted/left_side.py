"""Sniffs at the two corners of the left side."""


def sniff(x: int, y: int) -> int:
    print("sniff", x, y, flush=True)
    return int(input())


_, height = map(int, input().split())
near, far = sniff(1, 1), sniff(1, height)
row = (near - far + height + 1) // 2
print("dig", near - row + 2, row)
