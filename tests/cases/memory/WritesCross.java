// expect: outcomes
// outcome: 1 1
// outcome: 1 2
// outcome: 2 1
// outcome: 2 2
// why: Each thread's two writes can take effect in either order, so both first writes can be the ones that stay.
public class WritesCross {
    static int x, y;

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> { x = 1; y = 2; });
        other.start();
        y = 1;
        x = 2;
        other.join();
        System.out.print(x + " " + y);
    }
}
