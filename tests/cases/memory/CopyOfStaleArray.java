// expect: assertion
// why: A bulk copy reads each element as a loop would.
public class CopyOfStaleArray {
    static int[] ports;

    public static void main(String[] args) {
        new Thread(() -> ports = new int[] {80, 443}).start();
        int[] seen = ports;
        assert seen == null || seen.clone()[1] == 443; // <- here
    }
}
