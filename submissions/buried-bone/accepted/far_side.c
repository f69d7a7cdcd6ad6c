// Sniffs at the two corners of the far side.
#include <stdio.h>

static long sniff(int x, int y) {
    int distance = 0;
    printf("sniff %d %d\n", x, y);
    fflush(stdout);
    scanf("%d", &distance);
    return distance;
}

int main(void) {
    int width, height;
    scanf("%d %d", &width, &height);
    long left = sniff(1, height), right = sniff(width, height);
    long below = (left + right - (width - 1)) / 2;
    printf("dig %ld %ld\n", 1 + left - below, height - below);
}
