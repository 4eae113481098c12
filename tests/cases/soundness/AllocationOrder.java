// expect: verified
// args: untidy
// why: Whatever a thread reads, it publishes the same two nodes. Untidy threads let what they read decide the order of allocation and the amount of garbage, which must add no states.
public class AllocationOrder {
    static class Node { Node next; }

    static volatile int dial;
    static volatile Node left, right;

    static Node pair(int order) {
        Node[] made = new Node[2 + order];
        for (int i = 0; i < made.length; i++) made[i] = new Node();
        Node head = made[order], tail = made[order == 0 ? 1 : 0];
        head.next = tail;
        return head;
    }

    public static void main(String[] args) throws InterruptedException {
        int untidiness = args[0].equals("untidy") ? 1 : 0;
        Thread one = new Thread(() -> left = pair(dial * untidiness));
        Thread two = new Thread(() -> right = pair(dial * untidiness));
        one.start();
        two.start();
        dial = 1;
        dial = 2;
        one.join();
        two.join();
        assert left.next != null && right.next != null;
    }
}
