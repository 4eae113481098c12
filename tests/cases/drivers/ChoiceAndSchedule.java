// expect: assertion
// why: an update is lost only if the worker chooses the unlocked path and is preempted inside it.

import bogorvm.Verify;

public class ChoiceAndSchedule {
    static volatile int hits;

    static synchronized void hit() {
        hits++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            if (Verify.chooseBoolean()) {
                hits++;
            } else {
                hit();
            }
        });
        worker.start();
        hit();
        worker.join();
        assert hits == 2; // <- here
    }
}
