// The textbook solution: a depth-first search with two prunes. T must have the parity of the
// distance from S to D, and the steps left must cover the distance left.
#include <cstdio>
#include <cstdlib>

const int ROW_STEP[4] = {-1, 1, 0, 0};
const int COLUMN_STEP[4] = {0, 0, -1, 1};

int rows, columns, doorRow, doorColumn;
char maze[6][7];

int distanceToDoor(int row, int column) {
    return std::abs(row - doorRow) + std::abs(column - doorColumn);
}

bool escapes(int row, int column, int stepsLeft) {
    if (row == doorRow && column == doorColumn) return stepsLeft == 0;
    if (stepsLeft < distanceToDoor(row, column)) return false;
    maze[row][column] = 'X';
    for (int way = 0; way < 4; way++) {
        int r = row + ROW_STEP[way], c = column + COLUMN_STEP[way];
        if (r < 0 || r >= rows || c < 0 || c >= columns || maze[r][c] == 'X') continue;
        if (escapes(r, c, stepsLeft - 1)) return true;
    }
    maze[row][column] = '.';
    return false;
}

int main() {
    int seconds;
    while (std::scanf("%d %d %d", &rows, &columns, &seconds) == 3 && rows != 0) {
        int startRow = 0, startColumn = 0;
        for (int r = 0; r < rows; r++) {
            if (std::scanf("%6s", maze[r]) != 1) return 1;
            for (int c = 0; c < columns; c++) {
                if (maze[r][c] == 'S') startRow = r, startColumn = c;
                if (maze[r][c] == 'D') doorRow = r, doorColumn = c;
            }
        }
        bool rightParity = (seconds + distanceToDoor(startRow, startColumn)) % 2 == 0;
        std::puts(rightParity && escapes(startRow, startColumn, seconds) ? "YES" : "NO");
    }
}
