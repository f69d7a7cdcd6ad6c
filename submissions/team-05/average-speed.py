legs = [input().split() for _ in range(int(input()))]
print(sum(int(length) for length, _ in legs) / sum(int(length) / speed for length, speed in legs))
