// Nothing orders the two accesses to total.
public class Tally {
    static int total;

    public static void main(String[] args) throws InterruptedException {
        Thread writer = new Thread(() -> {
            total = 42;
        }, "writer");
        writer.start();
        int seen = total;
        writer.join();
        System.out.println(seen);
    }
}
