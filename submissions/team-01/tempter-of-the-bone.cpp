#include <cstdio>
#include <cstring>

char g[8][8];

bool dfs(int x, int y, int t) {
    if (g[x][y] == 'D') return t == 0;
    if (t == 0 || (g[x][y] != '.' && g[x][y] != 'S')) return false;
    g[x][y] = 'X';
    for (int d = -1; d <= 1; d += 2)
        if (dfs(x + d, y, t - 1) || dfs(x, y + d, t - 1)) return true;
    g[x][y] = '.';
    return false;
}

int main() {
    int n, m, t;
    while (std::scanf("%d%d%d", &n, &m, &t) == 3 && n) {
        std::memset(g, 0, sizeof g);
        for (int i = 1; i <= n; i++) std::scanf("%s", g[i] + 1);
        int s = (char *)std::memchr(g, 'S', sizeof g) - (char *)g;
        int d = (char *)std::memchr(g, 'D', sizeof g) - (char *)g;
        bool even = (s / 8 + s + d / 8 + d + t) % 2 == 0;
        std::puts(even && dfs(s / 8, s % 8, t) ? "YES" : "NO");
    }
}
