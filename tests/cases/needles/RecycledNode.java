// expect: assertion
// why: while one pop pauses before its CAS, two nodes are popped and the first is pushed back (ABA).

import java.util.concurrent.atomic.AtomicReference;

public class RecycledNode {
    static final class Node {
        volatile Node next;
    }

    static final AtomicReference<Node> TOP = new AtomicReference<>();

    static void push(Node node) {
        do {
            node.next = TOP.get();
        } while (!TOP.compareAndSet(node.next, node));
    }

    static Node pop() {
        while (true) {
            Node top = TOP.get();
            if (TOP.compareAndSet(top, top.next)) {
                return top;
            }
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 5; i++) {
            push(new Node());
        }
        new Thread(RecycledNode::pop).start();
        Node borrowed = pop();
        Node kept = pop();
        push(borrowed);
        assert pop() != kept : "handed out twice"; // <- here
    }
}
