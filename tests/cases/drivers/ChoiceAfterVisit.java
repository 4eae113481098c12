// expect: outcomes
// outcome: 0
// outcome: 1
// outcome: 2
// flags: --search dfs
// why: one run passes each graph once, so every way of the choice that follows is tried.
import bogorvm.Verify;

public class ChoiceAfterVisit {
    public static void main(String[] args) {
        Verify.assume(Verify.chooseBoolean());
        Verify.stopIfVisited(new int[] {1});
        Verify.stopIfVisited(new int[] {2});
        System.out.println(Verify.choose(0, 2));
    }
}
