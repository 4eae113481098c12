// expect: verified
// assumes: 2 processors

/** This fails on a larger machine. */
public class AsksForProcessors {
    public static void main(String[] args) {
        assert Runtime.getRuntime().availableProcessors() <= 2;
    }
}
