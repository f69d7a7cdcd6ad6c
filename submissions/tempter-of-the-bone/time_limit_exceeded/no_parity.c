// Has the distance prune and counts the open cells, but never looks at the parity of T.
#include <stdio.h>
#include <stdlib.h>

static char maze[7][7];
static int n, m, door;

static int walk(int r, int c, int left) {
    if (r < 0 || r >= n || c < 0 || c >= m || maze[r][c] == 'X') return 0;
    if (maze[r][c] == 'D') return left == 0;
    if (left < abs(r - door / m) + abs(c - door % m)) return 0;
    maze[r][c] = 'X';
    left--;
    int found = walk(r - 1, c, left) || walk(r + 1, c, left) ||
                walk(r, c - 1, left) || walk(r, c + 1, left);
    maze[r][c] = '.';
    return found;
}

int main(void) {
    for (int t; scanf("%d %d %d", &n, &m, &t) == 3 && n != 0;) {
        int start = 0, open = 0;
        for (int i = 0; i < n * m; i++) {
            char *cell = &maze[i / m][i % m];
            scanf(" %c", cell);
            if (*cell == 'S') start = i;
            if (*cell == 'D') door = i;
            if (*cell != 'X') open++;
        }
        puts(t < open && walk(start / m, start % m, t) ? "YES" : "NO");
    }
}
