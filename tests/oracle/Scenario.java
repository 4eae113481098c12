import static java.util.concurrent.TimeUnit.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Scenario implements Callable<String> {
    static final boolean PRINTS_EACH_STEP = false;

    /** Only the harness sets this. A variable that is never written adds no states to a check. */
    public static java.util.function.IntConsumer jitter;

    final String[] results = new String[0];
    public Thread t0, t1, t2;
    // The generator puts the fields here.

    public Scenario() throws Throwable { }

    Object operation(int step) throws Throwable {
        switch (step) {
            // The generator puts the operations here.
        }
        return "ok";
    }

    public void body(int thread) {
        switch (thread) {
            // The generator puts the bodies here.
        }
    }

    @Override
    public String call() {
        t0 = Thread.currentThread();
        // The generator puts the work of the main thread here.
        return finish();
    }

    public String finish() {
        // The generator puts the last steps here.
        return toString();
    }

    final class Body implements Runnable {
        final int thread;

        Body(int thread) {
            this.thread = thread;
        }

        @Override
        public void run() {
            body(thread);
        }
    }

    void step(int step) {
        jitter(0);
        String result;
        try {
            result = String.valueOf(operation(step));
        } catch (Throwable e) {
            result = e.getClass().getName() + (e.getCause() == null ? "" : "/" + e.getCause().getClass().getName());
        }
        if (PRINTS_EACH_STEP) {
            System.out.print(step + "=" + result + " ");
        } else {
            results[step] = step + "=" + result.replace('\n', '~') + " ";
        }
    }

    static void jitter(int threadsToAlign) {
        if (jitter != null) {
            jitter.accept(threadsToAlign);
        }
    }

    public static void join(Thread thread) {
        while (true) {
            try {
                thread.join();
                return;
            } catch (InterruptedException e) {
                // The interrupt came too late for the main thread's own operations.
            }
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (String result : results) {
            text.append(result == null ? "" : result);
        }
        return text.toString();
    }

    /** With an argument, a deadlock becomes an outcome, because a long timeout fires only when nothing else can run. */
    public static void main(String[] args) throws Throwable {
        Scenario scenario = new Scenario();
        if (args.length > 0) {
            Thread watchdog = new Thread(() -> {
                LockSupport.parkNanos(DAYS.toNanos(1));
                System.out.print(scenario + "HANG\n");
                Runtime.getRuntime().halt(0);
            });
            watchdog.setDaemon(true);
            watchdog.start();
        }
        String output = scenario.call();
        if (!PRINTS_EACH_STEP) {
            System.out.print(output + "\n");
        }
    }
}
