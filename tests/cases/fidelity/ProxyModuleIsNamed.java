// expect: verified
import java.lang.reflect.Proxy;

/** The proxy class of public interfaces lies in a dynamic module, which has a name. */
public class ProxyModuleIsNamed {
    public static void main(String[] args) throws Throwable {
        Object proxy = Proxy.newProxyInstance(ProxyModuleIsNamed.class.getClassLoader(),
                new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
        assert proxy.getClass().getModule().isNamed();
    }
}
