// expect: outcomes
// outcome: checking true
// why: choices stay in range and atomic blocks run, under the checker as on an ordinary JVM.

import java.util.List;

import bogorvm.Verify;

public class AnyJvm {
    static int blocks;

    public static void main(String[] args) {
        int die = Verify.choose(1, 6);
        assert 1 <= die && die <= 6;
        assert Verify.chooseFrom("a", "b").length() == 1;
        assert Verify.chooseFrom(List.of(2, 4)) % 2 == 0;
        assert gov.nasa.jpf.vm.Verify.getInt(3, 3) == 3;
        Verify.assume(die > 0);
        Verify.heuristic(die);
        Verify.atomic(() -> blocks++);
        assert blocks == 1;
        System.out.println("checking " + Verify.isChecking());
    }
}
