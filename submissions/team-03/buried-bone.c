#include <stdio.h>

int main(void) {
    long w, h, a, b;
    setbuf(stdout, NULL);
    scanf("%ld %ld", &w, &h);
    puts("sniff 1 1");
    scanf("%ld", &a);
    printf("sniff 1 %ld\n", h);
    scanf("%ld", &b);
    printf("dig %ld %ld\n", (a + b - h + 3) / 2, (a - b + h + 1) / 2);
}
