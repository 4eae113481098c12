// expect: assertion
// why: The pool's thread keeps the previous request's user, because nobody removes it.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class RequestContext {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    public static void main(String[] args) throws Exception {
        ExecutorService server = Executors.newSingleThreadExecutor();
        server.execute(() -> USER.set("admin"));
        Future<String> anonymous = server.submit(USER::get);
        String seen = anonymous.get();
        server.shutdown();
        assert seen == null : "leaked " + seen; // <- here
    }
}
