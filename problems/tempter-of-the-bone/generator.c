// Writes the inputs that chance alone would seldom draw. Usage: generator KIND [MAZES SEED]
//
//   tiny      every maze of at most six cells, with every T that parity and size allow
//   extremes  T at or just past the shortest or the longest walk, or far past it
//   gaps      T between the shortest and the longest walk, often where no walk is that long
//   filled    the only walks that fit use every open cell
//   parity    open 6×6 mazes with a large T of the wrong parity
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The most walks from S that a drawn maze may hold, so that a plain search stays quick on it.
enum { MOST_WALKS = 5000 };

typedef struct {
    int rows, columns, start, door;
    char cells[36];
    uint64_t lengths;  // bit t is set if a walk from S to D takes t steps
} Maze;

static uint64_t seed;

// Not rand(), whose numbers differ between C libraries.
static int below(int bound) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (int)((seed >> 33) % bound);
}

static void print(Maze maze, int seconds) {
    maze.cells[maze.start] = 'S';
    maze.cells[maze.door] = 'D';
    printf("%d %d %d\n", maze.rows, maze.columns, seconds);
    for (int row = 0; row < maze.rows; row++)
        printf("%.*s\n", maze.columns, maze.cells + row * maze.columns);
}

static int distance(const Maze *maze) {
    int width = maze->columns;
    return abs(maze->start / width - maze->door / width) +
           abs(maze->start % width - maze->door % width);
}

// The cell beside `cell` in one of four directions, or -1 outside the maze.
static int beside(const Maze *maze, int cell, int way) {
    int row = cell / maze->columns + (way == 0) - (way == 1);
    int column = cell % maze->columns + (way == 2) - (way == 3);
    bool inside = row >= 0 && row < maze->rows && column >= 0 && column < maze->columns;
    return inside ? row * maze->columns + column : -1;
}

// Fills in `lengths`. It walks on past the door, as the slowest correct searches do.
static void enumerate(Maze *maze, int cell, int steps, int *walks) {
    if (cell < 0 || maze->cells[cell] == 'X' || ++*walks > MOST_WALKS) return;
    if (cell == maze->door) maze->lengths |= UINT64_C(1) << steps;
    maze->cells[cell] = 'X';
    for (int way = 0; way < 4; way++) enumerate(maze, beside(maze, cell, way), steps + 1, walks);
    maze->cells[cell] = '.';
}

static bool is_solvable_and_quick(Maze *maze) {
    int walks = 0;
    enumerate(maze, maze->start, 0, &walks);
    return walks <= MOST_WALKS && maze->lengths != 0;
}

static int shortest(const Maze *maze) { return __builtin_ctzll(maze->lengths); }
static int longest(const Maze *maze) { return 63 - __builtin_clzll(maze->lengths); }

static Maze blank(int rows, int columns, char fill) {
    Maze maze = {.rows = rows, .columns = columns};
    memset(maze.cells, fill, sizeof maze.cells);
    maze.start = below(rows * columns);
    maze.door = (maze.start + 1 + below(rows * columns - 1)) % (rows * columns);
    return maze;
}

static Maze scattered_walls(int rows, int columns) {
    for (;;) {
        Maze maze = blank(rows, columns, '.');
        for (int walls = below(rows * columns / 2); walls > 0; walls--)
            maze.cells[below(rows * columns)] = 'X';
        maze.cells[maze.start] = maze.cells[maze.door] = '.';
        if (is_solvable_and_quick(&maze)) return maze;
    }
}

static void print_extreme(int rows, int columns) {
    Maze maze = scattered_walls(rows, columns);
    int least = shortest(&maze), most = longest(&maze);
    int choices[] = {least - 2, least, least, least + 1,
                     most - 1, most, most, most + 2, 33 + below(17)};
    int seconds = choices[below(sizeof choices / sizeof *choices)];
    print(maze, seconds < 1 ? least : seconds);
}

// Some shapes have no gaps, so after a few tries any T in the range will do.
static void print_gap(int rows, int columns) {
    for (int tries = 20;; tries--) {
        Maze maze = scattered_walls(rows, columns);
        int choices = (longest(&maze) - shortest(&maze)) / 2 + 1;
        for (int guesses = choices; guesses > 0; guesses--) {
            int seconds = shortest(&maze) + 2 * below(choices);
            if (tries > 0 && maze.lengths >> seconds & 1) continue;
            print(maze, seconds);
            return;
        }
    }
}

// Digs a random walk out of solid wall, and puts the door at its end.
static void print_filled(int rows, int columns) {
    for (;;) {
        Maze maze = blank(rows, columns, 'X');
        int steps = 0;
        maze.door = maze.start;
        maze.cells[maze.start] = '.';
        for (int tries = 0; tries < 200; tries++) {
            int next = beside(&maze, maze.door, below(4));
            if (next < 0 || maze.cells[next] == '.') continue;
            maze.cells[maze.door = next] = '.';
            steps++;
        }
        if (steps > 0 && is_solvable_and_quick(&maze)) {
            print(maze, steps);
            return;
        }
    }
}

// T stays below the number of cells, so that counting them is no way round the parity.
static void print_wrong_parity(void) {
    Maze maze = blank(6, 6, '.');
    print(maze, 35 - distance(&maze) % 2 - 2 * below(3));
}

static void print_every_maze(int rows, int columns) {
    int cells = rows * columns;
    Maze maze = {.rows = rows, .columns = columns};
    for (int walls = 0; walls < 1 << cells; walls++) {
        for (int cell = 0; cell < cells; cell++) maze.cells[cell] = walls >> cell & 1 ? 'X' : '.';
        for (int pair = 0; pair < cells * cells; pair++) {
            maze.start = pair / cells;
            maze.door = pair % cells;
            if (maze.start == maze.door || (walls >> maze.start | walls >> maze.door) & 1) continue;
            for (int seconds = 2 - distance(&maze) % 2; seconds < cells; seconds += 2)
                print(maze, seconds);
        }
    }
}

static int usage(void) {
    fputs("usage: generator tiny | generator extremes|gaps|filled|parity MAZES SEED\n", stderr);
    return 2;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "tiny") == 0) {
        print_every_maze(2, 3);
        print_every_maze(2, 2);
        print_every_maze(3, 2);
    } else if (argc == 4) {
        seed = strtoull(argv[3], NULL, 10);
        for (int mazes = atoi(argv[2]); mazes > 0; mazes--) {
            int rows = 2 + below(5), columns = 2 + below(5);
            if (below(6) == 0) rows = columns = 6;
            if (strcmp(argv[1], "extremes") == 0) print_extreme(rows, columns);
            else if (strcmp(argv[1], "gaps") == 0) print_gap(rows, columns);
            else if (strcmp(argv[1], "filled") == 0) print_filled(rows, columns);
            else if (strcmp(argv[1], "parity") == 0) print_wrong_parity();
            else return usage();
        }
    } else {
        return usage();
    }
    puts("0 0 0");
}
