package patch.java.util.concurrent;

import patch.java.lang.Thread_;

/** Only for tests: a task that fails because shutdownNow has interrupted it does not fail the test. */
final class ThreadPoolExecutor_ {
    static final class Worker {
        private Thread_ thread;

        private native void interruptIfStarted$original();

        void interruptIfStarted$model() {
            thread.$isDismissed = true;
            interruptIfStarted$original();
        }
    }
}
