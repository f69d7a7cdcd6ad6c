// The least that must pass: a plain search, with no prune but the parity of T.
#include <stdio.h>
#include <string.h>

// The maze sits inside a ring of walls, eight cells to a row.
static char maze[64];

static int escapes(int cell, int left) {
    if (maze[cell] == 'D') return left == 0;
    if (maze[cell] == 'X' || left == 0) return 0;
    maze[cell] = 'X';
    left--;
    int found = escapes(cell + 1, left) || escapes(cell + 8, left) ||
                escapes(cell - 1, left) || escapes(cell - 8, left);
    maze[cell] = '.';
    return found;
}

int main(void) {
    int rows, columns, seconds;
    while (scanf("%d %d %d", &rows, &columns, &seconds) == 3 && rows != 0) {
        int start = 0, parity = seconds;
        memset(maze, 'X', sizeof maze);
        for (int r = 1; r <= rows; r++) {
            for (int c = 1; c <= columns; c++) {
                char *cell = &maze[r * 8 + c];
                if (scanf(" %c", cell) != 1) return 1;
                if (*cell == 'S') start = r * 8 + c;
                if (*cell == 'S' || *cell == 'D') parity += r + c;
            }
        }
        puts(parity % 2 == 0 && escapes(start, seconds) ? "YES" : "NO");
    }
}
