// expect: assertion
// assumes: no environment variable is set
// why: the program fails before it starts a thread, and only because of a fixed answer.
public class FailureListsAssumptions {
    public static void main(String[] args) {
        assert System.getenv("PATH") != null; // <- here
    }
}
