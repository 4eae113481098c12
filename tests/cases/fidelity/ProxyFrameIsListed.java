// expect: verified
// assumes: lack the frames of proxies
import java.lang.reflect.Proxy;

public class ProxyFrameIsListed {
    public static void main(String[] args) throws Exception {
        Runnable proxy = (Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> {
            assert new Throwable().getStackTrace()[1].getMethodName().equals("main");
            return null;
        });
        proxy.run();
    }
}
