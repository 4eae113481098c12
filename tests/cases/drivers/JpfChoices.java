// expect: outcomes
// outcome: int 4
// outcome: int 6
// outcome: boolean false
// outcome: boolean true
// outcome: list 3
// outcome: list 30
// why: the bounds of getInt and random are inclusive, and ignoreIf drops the run that chose 5.

import gov.nasa.jpf.vm.Verify;

public class JpfChoices {
    public static void main(String[] args) {
        String chosen = switch (Verify.random(2)) {
            case 0 -> "int " + Verify.getInt(4, 6);
            case 1 -> "boolean " + Verify.getBoolean();
            default -> "list " + Verify.getIntFromList(3, 30);
        };
        Verify.ignoreIf(chosen.equals("int 5"));
        System.out.println(chosen);
    }
}
