import bogorvm.Verify;

/** The first run passes the graph and is dropped, so an exhaustive search never follows the second. */
public class DroppedAfterVisit {
    public static void main(String[] args) {
        int[] root = new int[1];
        boolean second = Verify.chooseBoolean();
        Verify.stopIfVisited(root);
        Verify.assume(second);
        assert false : "ran past a visited graph";
    }
}
