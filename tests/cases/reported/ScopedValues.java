// expect: verified
// why: Each thread sees its own innermost binding.
// release: 25
public class ScopedValues {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    static void serve(String name) {
        ScopedValue.where(USER, name).run(() -> {
            assert USER.get().equals(name);
            ScopedValue.where(USER, "root").run(() -> {
                assert USER.get().equals("root");
            });
            assert USER.get().equals(name);
        });
        assert !USER.isBound();
    }

    public static void main(String[] args) {
        new Thread(() -> serve("first")).start();
        serve("second");
    }
}
