// expect: verified
// assumes: which expression was null

public class NullMessageIsListed {
    public static void main(String[] args) throws Exception {
        try {
            System.getProperty("absent").length();
        } catch (NullPointerException e) {
            assert e.getMessage() == null;
        }
    }
}
