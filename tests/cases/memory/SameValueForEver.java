// expect: verified
// why: The writer stores one value without end, and the histories still come back to a state.
public class SameValueForEver {
    static boolean isAlive;
    static volatile boolean stop;

    public static void main(String[] args) {
        new Thread(() -> {
            while (!stop) {
                isAlive = true;
            }
        }).start();
        System.out.print(isAlive);
        stop = true;
    }
}
