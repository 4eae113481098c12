// expect: outcomes
// outcome: int -1
// outcome: int 0
// outcome: int 1
// outcome: boolean false
// outcome: boolean true
// outcome: array red
// outcome: array green
// outcome: list 10
// outcome: list 20
// outcome: only 7
// why: every value of every kind of choice is tried, and both ends of a range are in it.

import java.util.List;

import bogorvm.Verify;

public class Choices {
    public static void main(String[] args) {
        System.out.println(switch (Verify.choose(0, 4)) {
            case 0 -> "int " + Verify.choose(-1, 1);
            case 1 -> "boolean " + Verify.chooseBoolean();
            case 2 -> "array " + Verify.chooseFrom("red", "green");
            case 3 -> "list " + Verify.chooseFrom(List.of(10, 20));
            default -> "only " + Verify.choose(7, 7);
        });
    }
}
