// expect: verified
// assumes: other messages and causes

public class CastMessageIsListed {
    public static void main(String[] args) throws Exception {
        try {
            Object text = "text";
            System.out.println((Integer) text);
        } catch (ClassCastException failure) {
            assert !failure.getMessage().contains("module");
        }
    }
}
