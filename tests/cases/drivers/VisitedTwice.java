// expect: verified
// why: the second call drops every run.
import bogorvm.Verify;

public class VisitedTwice {
    public static void main(String[] args) {
        int[] root = {Verify.choose(0, 1)};
        Verify.stopIfVisited(root);
        Verify.stopIfVisited(root);
        assert false;
    }
}
