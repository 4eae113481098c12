// expect: verified
// assumes: small ids
// does not assume: processor

/** This fails on a JVM, whose own threads take the first ids. */
public class ReadsThreadId {
    @SuppressWarnings("deprecation")
    public static void main(String[] args) {
        assert new Thread().getId() < 8;
    }
}
