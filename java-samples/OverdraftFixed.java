// expect: verified
// why: The check and the payment happen under one hold of the lock.
public class OverdraftFixed {
    static final Object lock = new Object();
    static int balance = 100;

    static void withdraw(int amount) {
        synchronized (lock) {
            if (balance < amount) return;
            balance -= amount;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread alice = new Thread(() -> withdraw(70), "alice");
        Thread bob = new Thread(() -> withdraw(70), "bob");
        alice.start();
        bob.start();
        alice.join();
        bob.join();
        assert balance >= 0 : "overdrawn: " + balance;
    }
}
