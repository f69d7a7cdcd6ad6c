#include <stdio.h>

short width[2000001];

int main(void) {
    for (int a = 1; a <= 1000; a++)
        for (int b = 0; b <= a; b++) width[a * a + b * b] = a;
    long n;
    for (scanf("%*d"); scanf("%ld", &n) == 1;) {
        int a = n <= 2000000 ? width[n] : 0, b = 0;
        while (a && a * a + b * b < n) b++;
        a ? printf("%d %d\n", a, b) : puts("impossible");
    }
}
