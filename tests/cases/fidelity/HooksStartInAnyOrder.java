// expect: outcomes
// outcome: NEW/started
// outcome: started/NEW
// outcome: started/started

/** Whichever hook starts first can find the other not started yet. */
public class HooksStartInAnyOrder {
    static final Thread[] HOOKS = {new Thread(() -> look(1)), new Thread(() -> look(0))};
    static final String[] SEEN = new String[2];

    static void look(int other) {
        String state = HOOKS[other].getState() == Thread.State.NEW ? "NEW" : "started";
        synchronized (SEEN) {
            SEEN[other] = state;
            if (SEEN[1 - other] != null) {
                System.out.println(SEEN[0] + "/" + SEEN[1]);
            }
        }
    }

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(HOOKS[0]);
        Runtime.getRuntime().addShutdownHook(HOOKS[1]);
    }
}
