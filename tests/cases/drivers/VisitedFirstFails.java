// expect: assertion
// why: the third graph is new, so what follows it in the same step counts.
import bogorvm.Verify;

public class VisitedFirstFails {
    public static void main(String[] args) {
        int[] root = new int[1];
        for (int i = 0; i < 3; i++) {
            root[0] += Verify.chooseBoolean() ? 1 : 10;
            Verify.stopIfVisited(root);
            assert root[0] != 21 : "two tens and a one"; // <- here
        }
    }
}
