// From two corners of one side, the distances are (X - 1) + (Y - 1) and (W - X) + (Y - 1).
#include <stdio.h>
#include <stdlib.h>

static long long sniff(long long x, long long y) {
    long long distance;
    printf("sniff %lld %lld\n", x, y);
    fflush(stdout);
    if (scanf("%lld", &distance) != 1) exit(1);
    return distance;
}

int main(void) {
    long long width, height;
    if (scanf("%lld %lld", &width, &height) != 2) return 1;
    long long left = sniff(1, 1), right = sniff(width, 1);
    long long x = (left - right + width + 1) / 2;
    printf("dig %lld %lld\n", x, left - x + 2);
}
