// Fails after twelve steps for each round, with a change of thread in every six.
public class PingPong {
    static final Object lock = new Object();
    static int turn, hits;

    static void play(int me, int rounds) {
        try {
            for (int round = 0; round < rounds; round++) {
                synchronized (lock) {
                    while (turn != me) {
                        lock.wait();
                    }
                    hits++;
                    turn = 1 - me;
                    lock.notifyAll();
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        Thread other = new Thread(() -> play(1, rounds));
        other.start();
        play(0, rounds);
        other.join();
        assert hits != 2 * rounds;
    }
}
