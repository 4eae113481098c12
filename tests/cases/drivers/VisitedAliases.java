// expect: outcomes
// outcome: shared
// outcome: separate
// why: one object held twice is not isomorphic to two equal objects, so neither graph prunes the other.

import bogorvm.Verify;

public class VisitedAliases {
    public static void main(String[] args) {
        int[] first = {1};
        int[][] pair = {first, Verify.chooseBoolean() ? first : new int[] {1}};
        Verify.stopIfVisited(pair);
        System.out.println(pair[0] == pair[1] ? "shared" : "separate");
    }
}
