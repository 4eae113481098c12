// expect: exception java.lang.NullPointerException

public class PrintsNullText {
    public static void main(String[] args) throws Exception {
        System.out.print(new Object() {
            @Override
            public String toString() {
                return null;
            }
        });
    }
}
