// expect: outcomes
// outcome: first
// outcome: second
// outcome: neither
// assumes: the stack of a running thread
// why: nothing else uses the fields, so without the look at its stack the worker's whole run would be one step.
public class StackOfRunningThread {
    static int one, two;

    static void first() { one = 1; }

    static void second() { two = 2; }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> { first(); second(); });
        worker.start();
        StackTraceElement[] stack = worker.getStackTrace();
        String top = stack.length == 0 ? "" : stack[0].getMethodName();
        System.out.print(top.equals("first") || top.equals("second") ? top : "neither");
    }
}
