// Uses a variable that it never declared.
#include <stdio.h>

int main(void) {
    int rows, columns;
    while (scanf("%d %d %d", &rows, &columns, &seconds) == 3) puts("NO");
}
