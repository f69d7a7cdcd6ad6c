#include <cstdio>

int main() {
    int n, m, t;
    while (std::scanf("%d %d %d", &n, &m, &t) == 3 && n > 0) {
        std::vector<std::string> maze(n);
        std::puts(t < n * m ? "YES" : "NO");
    }
}
