// expect: verified
// does not assume:
// why: a line that every report has tells nothing. An empty text is part of any assumption.
public class NothingAssumed {
    static int count;

    static synchronized void add() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(NothingAssumed::add);
        other.start();
        add();
        other.join();
        assert count == 2;
    }
}
