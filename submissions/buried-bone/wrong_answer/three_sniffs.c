// Finds the bone, but with one sniff too many.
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
    long corner = sniff(1, 1);
    long x = (corner - sniff(width, 1) + width + 1) / 2;
    long y = (corner - sniff(1, height) + height + 1) / 2;
    printf("dig %ld %ld\n", x, y);
}
