// expect: assertion

/** Once main has ended, the launcher's thread DestroyJavaVM takes its place in the group. */
public class LauncherIsCounted {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread(() -> {
            try {
                main.join();
                Thread.sleep(100);
            } catch (InterruptedException e) {
                return;
            }
            assert Thread.activeCount() == 1;
        }).start();
    }
}
