// expect: outcomes
// outcome: 0 7
// outcome: 1 7
// why: One step makes enough garbage to be collected several times, while an older private object, a shared one and a local all point at young objects that must survive.
public class CollectedInsideStep {
    static class Box {
        Box inner;
        int value;
    }

    static volatile int phase;
    static final Box shared = new Box();

    static Box box(int value) {
        Box box = new Box();
        box.value = value;
        return box;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            Box older = new Box();
            phase = 1;
            phase = 1;
            older.inner = box(1);
            shared.inner = box(2);
            Box local = box(4);
            for (int i = 0; i < 12; i++) local.inner = box(new byte[1 << 20].length);
            shared.value = older.inner.value + shared.inner.value + local.value;
        });
        worker.start();
        int seen = phase;
        worker.join();
        System.out.println(seen + " " + shared.value);
    }
}
