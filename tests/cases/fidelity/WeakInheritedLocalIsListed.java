// expect: verified
// assumes: weak references clear only

public class WeakInheritedLocalIsListed {
    static int copies;

    public static void main(String[] args) throws Exception {
        new InheritableThreadLocal<String>() {
            @Override
            protected String childValue(String value) {
                copies++;
                return value;
            }
        }.set("value");
        new Thread();
        assert copies == 1;
    }
}
