// expect: outcomes
// outcome: 3
// outcome: 4
// why: either block can come first, and neither is interrupted, so no update is lost.

import bogorvm.Verify;

public class AtomicBlock {
    static volatile int value = 1;

    public static void main(String[] args) throws InterruptedException {
        Thread doubler = new Thread(() -> Verify.atomic(() -> value *= 2));
        doubler.start();
        Verify.atomic(() -> value++);
        doubler.join();
        System.out.println(value);
    }
}
