// expect: assertion
// flags: --search greedy --heuristic program --max-states 2000
// why: following the distance to the goal reaches it long before the million states around the start run out.

import bogorvm.Verify;

public class GuidedWalk {
    public static void main(String[] args) {
        int[] position = new int[4];
        while (true) {
            int distance = 0;
            for (int coordinate : position) {
                distance += Math.abs(15 - coordinate);
            }
            assert distance > 0 : "arrived"; // <- here
            Verify.heuristic(distance);
            int move = Verify.choose(0, 7);
            position[move / 2] += move % 2 == 0 ? -1 : 1;
        }
    }
}
