#include <cstdio>

int main() {
    long double distance = 0, time = 0, l, v;
    std::scanf("%*d");
    while (std::scanf("%Lf%Lf", &l, &v) == 2) {
        distance += l;
        time += l / v;
    }
    std::printf("%.12Lf\n", distance / time);
}
