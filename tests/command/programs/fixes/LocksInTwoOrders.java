public class LocksInTwoOrders {
    static final Object stock = new Object(), orders = new Object();

    public static void main(String[] args) {
        new Thread(() -> {
            synchronized (stock) {
                synchronized (orders) { }
            }
        }).start();
        synchronized (orders) {
            synchronized (stock) { }
        }
    }
}
