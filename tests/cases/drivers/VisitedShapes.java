// expect: verified
// flags: --max-states 1000
// why: the step counter makes every state new, but the stack has only 15 shapes, so pruning ends the search.

import bogorvm.Verify;

public class VisitedShapes {
    record Cell(boolean value, Cell below) {}

    static long steps;
    Cell top;
    int size;

    public static void main(String[] args) {
        VisitedShapes stack = new VisitedShapes();
        for (; ; steps++) {
            Verify.stopIfVisited(stack);
            if (stack.size < 3 && Verify.chooseBoolean()) {
                stack.top = new Cell(Verify.chooseBoolean(), stack.top);
                stack.size++;
            } else if (stack.size > 0) {
                stack.top = stack.top.below();
                stack.size--;
            }
            assert (stack.top == null) == (stack.size == 0);
        }
    }
}
