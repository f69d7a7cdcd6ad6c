// Prints 4.0000000e+00, which is a number like any other.
#include <stdio.h>

int main(void) {
    int legs, length, speed;
    double metres = 0, seconds = 0;
    scanf("%d", &legs);
    while (scanf("%d %d", &length, &speed) == 2) metres += length, seconds += 1.0 * length / speed;
    printf("%.7e\n", metres / seconds);
}
