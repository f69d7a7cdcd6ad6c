#include <stdio.h>

int main(void) {
    int legs;
    double metres = 0, seconds = 0;
    if (scanf("%d", &legs) != 1) return 1;
    while (legs-- > 0) {
        double length, speed;
        if (scanf("%lf %lf", &length, &speed) != 2) return 1;
        metres += length;
        seconds += length / speed;
    }
    printf("%.9f\n", metres / seconds);
}
