/** Has few states, but no end of old values that the other thread could still read. */
public class TogglesForEver {
    static boolean light;
    static volatile boolean stop;

    public static void main(String[] args) {
        new Thread(() -> {
            while (!stop) {
                light = !light;
            }
        }).start();
        System.out.print(light);
        stop = true;
    }
}
