/** Ends in the way that its argument names. */
public class Endings {
    static native void outside();

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "exit0" -> System.exit(0);
            case "exit7" -> {
                System.out.println(System.getProperty("greeting"));
                new Thread(() -> System.exit(7)).start();
            }
            case "escape" -> throw new IllegalStateException("\033[2J");
            case "resource" -> {
                assert Endings.class.getResource("alarm.txt") == null;
            }
            case "stuck" -> Thread.currentThread().join();
            case "hook" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                new Thread(() -> System.out.println("worker")).start();
            }
            default -> {
                try {
                    outside();
                } catch (Throwable ignored) {
                    return;
                }
            }
        }
    }
}
