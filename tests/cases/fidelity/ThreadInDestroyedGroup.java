// expect: verified
// until: 17

/** A destroyed group takes no new thread, and starts none that was made before. */
public class ThreadInDestroyedGroup {
    static boolean isRefused(Runnable action) {
        try {
            action.run();
            return false;
        } catch (IllegalThreadStateException e) {
            return true;
        }
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Throwable {
        ThreadGroup group = new ThreadGroup("workers");
        Thread early = new Thread(group, () -> { });
        group.destroy();
        assert isRefused(() -> new Thread(group, () -> { }));
        assert isRefused(early::start);
    }
}
