// expect: verified
// release: 21
// assumes: small ids without gaps

public class PrintedThreadIdIsListed {
    public static void main(String[] args) throws Exception {
        assert new Thread().toString().contains("#4,");
    }
}
