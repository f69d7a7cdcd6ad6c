from statistics import harmonic_mean

lengths, speeds = zip(*(map(int, input().split()) for _ in range(int(input()))))
print(harmonic_mean(speeds, lengths))
