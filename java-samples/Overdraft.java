// expect: assertion
// why: The lock is free between the check and the payment, so both threads can pass the check.
public class Overdraft {
    static final Object lock = new Object();
    static int balance = 100;

    static void withdraw(int amount) {
        synchronized (lock) {
            if (balance < amount) return;
        }
        synchronized (lock) {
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
        assert balance >= 0 : "overdrawn: " + balance; // <- here
    }
}
