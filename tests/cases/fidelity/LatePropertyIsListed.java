// expect: verified
// assumes: user.timezone
// assumes: that reflection lists

public class LatePropertyIsListed {
    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> System.setProperty("user.timezone", "Asia/Tokyo"));
        other.start();
        other.join();
        System.out.println(java.util.TimeZone.getDefault().getID());
        System.out.println(LatePropertyIsListed.class.getDeclaredMethods()[0]);
    }
}
