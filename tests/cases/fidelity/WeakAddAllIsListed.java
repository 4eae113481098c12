// expect: verified
// assumes: weak references clear only
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

public class WeakAddAllIsListed {
    public static void main(String[] args) throws Exception {
        Set<Object> listeners = Collections.newSetFromMap(new WeakHashMap<>());
        listeners.addAll(Arrays.asList(new Object()));
        assert listeners.size() == 1;
    }
}
