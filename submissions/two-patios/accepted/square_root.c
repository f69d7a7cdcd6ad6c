// Tries each width for the smaller patio, and takes a square root for the larger.
#include <math.h>
#include <stdio.h>

static void answer(long long tiles) {
    for (long long a = 0; 2 * a * a <= tiles; a++) {
        long long b = sqrt(tiles - a * a);
        if (a * a + b * b == tiles) {
            printf("%lld %lld\n", b, a);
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
