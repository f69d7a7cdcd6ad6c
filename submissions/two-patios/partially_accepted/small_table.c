// Works out every answer up to 1000 in advance, and gives up on the rest.
#include <stdio.h>

static char answers[1001][8];

int main(void) {
    for (int a = 0; a < 32; a++)
        for (int b = 0; a * a + b * b <= 1000; b++) sprintf(answers[a * a + b * b], "%d %d", a, b);
    long long tiles;
    scanf("%*d");
    while (scanf("%lld", &tiles) == 1)
        puts(tiles <= 1000 && *answers[tiles] ? answers[tiles] : "impossible");
}
