// Adds the two distances as signed 32-bit numbers.
#include <stdio.h>

static unsigned sniff(int x, int y) {
    int distance = 0;
    printf("sniff %d %d\n", x, y);
    fflush(stdout);
    scanf("%d", &distance);
    return distance;
}

int main(void) {
    int width, height;
    scanf("%d %d", &width, &height);
    unsigned left = sniff(1, 1), right = sniff(width, 1);
    int y = ((int)(left + right) - (width - 1LL)) / 2 + 1;
    printf("dig %d %d\n", (int)(left - y + 2), y);
}
