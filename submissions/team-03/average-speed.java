import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long metres = 0;
        double seconds = 0;
        for (int legs = in.nextInt(); legs > 0; legs--) {
            long length = in.nextLong();
            metres += length;
            seconds += (double) length / in.nextInt();
        }
        System.out.println(metres / seconds);
    }
}
