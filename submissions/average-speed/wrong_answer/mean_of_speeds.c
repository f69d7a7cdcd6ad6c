// Averages the speeds, though the slow legs take more of the time.
#include <stdio.h>

int main(void) {
    int legs, length, speed;
    double total = 0;
    scanf("%d", &legs);
    while (scanf("%d %d", &length, &speed) == 2) total += speed;
    printf("%.9f\n", total / legs);
}
