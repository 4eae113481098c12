// expect: verified
// assumes: before the program changes java.locale.providers
// assumes: before the program changes user.timezone
// does not assume: colour
public class LatePutIsListed {
    public static void main(String[] args) {
        new Thread().start();
        System.getProperties().put("java.locale.providers", "CLDR");
        System.getProperties().remove("user.timezone");
        System.getProperties().put("colour", "red");
    }
}
