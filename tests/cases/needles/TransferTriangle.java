// expect: deadlock
// why: no two transfers conflict, but three can each hold the account that the next one needs.

public class TransferTriangle {
    private int balance = 100;

    synchronized void deposit(int amount) {
        balance += amount;
    }

    synchronized void pay(TransferTriangle payee, int amount) {
        balance -= amount;
        payee.deposit(amount); // <- here
    }

    public static void main(String[] args) {
        TransferTriangle shop = new TransferTriangle();
        TransferTriangle supplier = new TransferTriangle();
        TransferTriangle bank = new TransferTriangle();
        new Thread(() -> shop.pay(supplier, 30)).start();
        new Thread(() -> supplier.pay(bank, 20)).start();
        bank.pay(shop, 10);
    }
}
