// expect: outcomes
// outcome: 1 2
// outcome: 1 3
// outcome: 2 3
// why: a run whose assumption fails is dropped, and leaves no outcome.

import bogorvm.Verify;

public class Assumptions {
    public static void main(String[] args) {
        int low = Verify.choose(1, 3);
        int high = Verify.choose(1, 3);
        Verify.assume(low < high);
        System.out.println(low + " " + high);
    }
}
