package example;

public final class Account {
    private final int number;
    private int balance;

    public Account(int number, int balance) {
        this.number = number;
        this.balance = balance;
    }

    public void pay(Account payee, int amount) {
        Account first = this; // Fix: Account first = number < payee.number ? this : payee;
        Account second = first == this ? payee : this;
        synchronized (first) {
            synchronized (second) {
                balance -= amount;
                payee.balance += amount;
            }
        }
    }

    public synchronized int balance() {
        return balance;
    }
}
