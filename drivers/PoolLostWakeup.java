import java.util.concurrent.FutureTask;
import org.apache.commons.pool.BasePoolableObjectFactory;
import org.apache.commons.pool.impl.GenericObjectPool;

/** One thread waits at an exhausted pool while another discards the only object. Pool 1.5.2 can leave it waiting. */
public class PoolLostWakeup {
    static final class Factory extends BasePoolableObjectFactory {
        @Override
        public Object makeObject() {
            return new Object();
        }
    }

    public static void main(String[] args) throws Exception {
        GenericObjectPool pool = new GenericObjectPool(new Factory(), 1);
        Object broken = pool.borrowObject();

        FutureTask<Object> replacement = new FutureTask<>(pool::borrowObject);
        new Thread(replacement, "borrower").start();
        pool.invalidateObject(broken);

        assert replacement.get() != broken;
    }
}
