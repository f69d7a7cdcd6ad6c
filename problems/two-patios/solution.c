// Walks A up and B down until their squares add up to N or they cross.
#include <stdio.h>

int main(void) {
    int questions;
    if (scanf("%d", &questions) != 1) return 1;
    while (questions-- > 0) {
        long long tiles, a = 0, b = 100000;
        if (scanf("%lld", &tiles) != 1) return 1;
        while (a <= b && a * a + b * b != tiles) {
            if (a * a + b * b < tiles) a++;
            else b--;
        }
        if (a <= b) printf("%lld %lld\n", a, b);
        else puts("impossible");
    }
}
