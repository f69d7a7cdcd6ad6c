w, h = map(int, input().split())
a = int(input(f"sniff {w} 1\n"))
b = int(input(f"sniff {w} {h}\n"))
y = (a - b + h + 1) // 2
print("dig", w - (a - y + 1), y)
