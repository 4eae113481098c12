import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Two threads share a pool of one connection. Each gets it, and never both at once. */
public class CommonsPool {
    static final class Connection {
        final AtomicBoolean inUse = new AtomicBoolean();
    }

    static final class Factory extends BasePooledObjectFactory<Connection> {
        @Override
        public Connection create() {
            return new Connection();
        }

        @Override
        public PooledObject<Connection> wrap(Connection connection) {
            return new DefaultPooledObject<>(connection);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        GenericObjectPoolConfig<Connection> config = new GenericObjectPoolConfig<>();
        config.setMaxTotal(1);
        try (GenericObjectPool<Connection> pool = new GenericObjectPool<>(new Factory(), config)) {
            Thread other = new Thread(() -> use(pool));
            other.start();
            use(pool);
            other.join();

            assert pool.getCreatedCount() == 1;
            assert pool.getNumActive() == 0 && pool.getNumIdle() == 1;
        }
    }

    private static void use(GenericObjectPool<Connection> pool) {
        Connection connection;
        try {
            connection = pool.borrowObject();
        } catch (Exception e) {
            throw new AssertionError("could not borrow", e);
        }
        boolean wasInUse = connection.inUse.getAndSet(true);
        assert !wasInUse : "lent twice";
        connection.inUse.set(false);
        pool.returnObject(connection);
    }
}
