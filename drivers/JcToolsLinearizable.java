import bogorvm.Linearizability;
import org.jctools.maps.NonBlockingHashMapLong;

/** Six kinds of call on JCTools' map give only results that some order of them explains. */
public class JcToolsLinearizable {
    public static void main(String[] args) {
        Linearizability.of(NonBlockingHashMapLong::new)
                .operation("put", 1L, 1)
                .operation("put", 1L, 2)
                .operation("put", 2L, 2)
                .operation("putIfAbsent", 1L, 3)
                .operation("get", 1L)
                .operation("remove", 1L)
                .check();
    }
}
