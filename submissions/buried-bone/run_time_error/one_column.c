// Takes it for granted that the garden has two different corners to sniff at.
#include <assert.h>
#include <stdio.h>

int main(void) {
    long width, height, left, right;
    scanf("%ld %ld", &width, &height);
    assert(width > 1);
    printf("sniff 1 1\nsniff %ld 1\n", width);
    fflush(stdout);
    scanf("%ld %ld", &left, &right);
    long x = (left - right + width + 1) / 2;
    printf("dig %ld %ld\n", x, left - x + 2);
}
