#include <stdio.h>

char g[6][7];
int n, m, t;

int go(int x, int y, int s) {
    if (x < 0 || y < 0 || x == n || y == m || g[x][y] == 'X' || s > t) return 0;
    if (g[x][y] == 'D') return s == t;
    char was = g[x][y];
    g[x][y] = 'X';
    int ok = go(x + 1, y, s + 1) || go(x, y + 1, s + 1) ||
             go(x - 1, y, s + 1) || go(x, y - 1, s + 1);
    g[x][y] = was;
    return ok;
}

int main(void) {
    while (scanf("%d %d %d", &n, &m, &t) == 3 && n) {
        int ok = 0;
        for (int i = 0; i < n; i++) scanf("%s", g[i]);
        for (int i = 0; i < n * m; i++)
            if (g[i / m][i % m] == 'S') ok = go(i / m, i % m, 0);
        puts(ok ? "YES" : "NO");
    }
}
