w, h = map(int, input().split())
x = 1
while int(input(f"sniff {x} 1\n")) >= h:
    x += 1
print("dig", x, h)
