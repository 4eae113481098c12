// expect: verified
// The second call drops the run, so the assertion after it is never reached with i above 0.
import bogorvm.Verify;
public class VisitedHidesFailure {
    public static void main(String[] a) {
        int[] root = new int[1];
        for (int i = 0; i < 3; i++) {
            Verify.chooseBoolean();
            Verify.stopIfVisited(root);
            assert i == 0 : "ran past a visited graph";
        }
    }
}
