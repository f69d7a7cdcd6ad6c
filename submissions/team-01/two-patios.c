#include <math.h>
#include <stdio.h>

int main(void) {
    int q;
    for (scanf("%d", &q); q--;) {
        double n;
        scanf("%lf", &n);
        double a = floor(sqrt(n));
        while (a >= 0 && fmod(sqrt(n - a * a), 1) != 0) a--;
        if (a < 0) puts("impossible");
        else printf("%.0f %.0f\n", a, sqrt(n - a * a));
    }
}
