// Reads a seed and a number of megabytes, and prints that much at nearly the speed of `write`.
#include <stdio.h>

enum { LINE = 10, LINES = 10000, BLOCKS_IN_A_MEGABYTE = 10 };

int main(void) {
    static char block[LINE * LINES + 1];
    unsigned state, megabytes;
    if (scanf("%u %u", &state, &megabytes) != 2) return 1;
    for (int line = 0; line < LINES; line++) {
        state = state * 1664525 + 1013904223;
        sprintf(block + line * LINE, "%09u\n", state % 1000000000);
    }
    for (unsigned count = 0; count < megabytes * BLOCKS_IN_A_MEGABYTE; count++)
        fwrite(block, LINE, LINES, stdout);
}
