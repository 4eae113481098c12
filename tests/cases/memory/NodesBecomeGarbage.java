// expect: verified
// why: Each new object gets a history, which has to go with it, or the states would never run out.
public class NodesBecomeGarbage {
    static class Node {
        int value;
    }

    static volatile boolean stop;

    public static void main(String[] args) {
        Node shared = new Node();
        new Thread(() -> {
            shared.value = 1;
            while (!stop) {
                new Node().value = 1;
            }
        }).start();
        System.out.print(shared.value);
        stop = true;
    }
}
