// Computes for five seconds.
#include <time.h>

int main(void) {
    while (clock() < 5 * CLOCKS_PER_SEC)
        for (volatile int turn = 0; turn < 1000000; turn++) {}
}
