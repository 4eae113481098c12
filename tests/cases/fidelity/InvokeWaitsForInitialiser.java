// expect: deadlock
// why: Method.invoke initialises the class of an instance method too

public class InvokeWaitsForInitialiser {
    public static class Service {
        static {
            Thread caller = callerOf(new Service());
            caller.start();
            try {
                caller.join();
            } catch (InterruptedException impossible) {
                throw new IllegalStateException(impossible);
            }
        }

        public void serve() { }
    }

    static Thread callerOf(Object service) {
        return new Thread(() -> {
            try {
                service.getClass().getMethod("serve").invoke(service);
            } catch (ReflectiveOperationException impossible) {
                throw new IllegalStateException(impossible);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        new Service();
    }
}
