// Tries every pair of widths, which takes about N steps.
#include <stdio.h>

static void answer(long long tiles) {
    for (long long a = 0; a * a <= tiles; a++) {
        for (long long b = 0; a * a + b * b <= tiles; b++) {
            if (a * a + b * b != tiles) continue;
            printf("%lld %lld\n", a, b);
            return;
        }
    }
    puts("impossible");
}

int main(void) {
    long long tiles;
    scanf("%*d");
    while (scanf("%lld", &tiles) == 1) answer(tiles);
}
