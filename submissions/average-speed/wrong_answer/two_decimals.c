// Rounds to two decimals, which is outside the tolerance.
#include <stdio.h>

int main(void) {
    int legs, length, speed;
    double metres = 0, seconds = 0;
    scanf("%d", &legs);
    while (scanf("%d %d", &length, &speed) == 2) metres += length, seconds += 1.0 * length / speed;
    printf("%.2f\n", metres / seconds);
}
