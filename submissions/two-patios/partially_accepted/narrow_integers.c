// Keeps N in 32 bits.
#include <math.h>
#include <stdio.h>

static void answer(unsigned tiles) {
    for (unsigned a = 0; a <= sqrt(tiles / 2); a++) {
        unsigned b = sqrt(tiles - a * a);
        if (a * a + b * b == tiles) {
            printf("%u %u\n", b, a);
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
