#include <stdio.h>

int main(void) {
    long n, l, v, distance = 0, time = 0;
    for (scanf("%ld", &n); n > 0; n--) {
        scanf("%ld %ld", &l, &v);
        distance += l;
        time += l / v;
    }
    printf("%f\n", (double)distance / time);
}
