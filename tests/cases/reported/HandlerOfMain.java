// expect: assertion
// why: The launcher exits with 1 although a handler has logged the failure.
public class HandlerOfMain {
    public static void main(String[] args) {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> System.err.println(failure));
        assert args.length > 0;
    }
}
