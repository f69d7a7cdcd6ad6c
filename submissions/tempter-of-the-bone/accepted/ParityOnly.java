// The least that must pass in Java: a plain search, with no prune but the parity of T.
import java.io.IOException;
import java.util.StringTokenizer;

public class ParityOnly {
    static char[][] maze;

    static boolean escapes(int row, int column, int left) {
        if (row < 0 || row >= maze.length || column < 0 || column >= maze[row].length) return false;
        if (maze[row][column] == 'D') return left == 0;
        if (maze[row][column] == 'X' || left == 0) return false;
        maze[row][column] = 'X';
        boolean found = escapes(row - 1, column, left - 1) || escapes(row, column - 1, left - 1)
                || escapes(row + 1, column, left - 1) || escapes(row, column + 1, left - 1);
        maze[row][column] = '.';
        return found;
    }

    public static void main(String[] arguments) throws IOException {
        StringTokenizer words = new StringTokenizer(new String(System.in.readAllBytes()));
        StringBuilder answers = new StringBuilder();
        for (int rows; (rows = Integer.parseInt(words.nextToken())) != 0; ) {
            int columns = Integer.parseInt(words.nextToken());
            int seconds = Integer.parseInt(words.nextToken());
            int start = 0, parity = seconds;
            maze = new char[rows][];
            for (int r = 0; r < rows; r++) {
                maze[r] = words.nextToken().toCharArray();
                for (int c = 0; c < columns; c++) {
                    if (maze[r][c] == 'S') start = r * columns + c;
                    if (maze[r][c] == 'S' || maze[r][c] == 'D') parity += r + c;
                }
            }
            boolean found = parity % 2 == 0 && escapes(start / columns, start % columns, seconds);
            answers.append(found ? "YES\n" : "NO\n");
        }
        System.out.print(answers);
    }
}
