// Adds up the lengths in 32 bits.
#include <stdio.h>

int main(void) {
    int legs, length, speed;
    unsigned metres = 0;
    double seconds = 0;
    scanf("%d", &legs);
    while (scanf("%d %d", &length, &speed) == 2) metres += length, seconds += 1.0 * length / speed;
    printf("%.9f\n", metres / seconds);
}
