// expect: deadlock
// release: 21
// until: 23
// flags: -Djdk.virtualThreadScheduler.parallelism=1
// why: the head of the queue for the stream has no carrier, because the thread behind it pins the only one

public class PinnedPrinter {
    public static void main(String[] args) throws Exception {
        Thread plain = Thread.startVirtualThread(() -> System.out.println("plain"));
        Thread.startVirtualThread(() -> {
            synchronized (PinnedPrinter.class) {
                System.out.println("pinned");
            }
        });
        System.out.println("main");
        plain.join();
    }
}
