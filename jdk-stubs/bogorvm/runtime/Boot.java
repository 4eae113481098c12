package bogorvm.runtime;

import java.lang.ref.Reference;
import patch.java.lang.ClassLoader_;
import patch.java.lang.System_;
import patch.java.lang.ThreadGroup_;
import patch.java.lang.Thread_;
import patch.jdk.internal.misc.VM_;

/** Main's first frame: starts the class library without the module system, then the program. */
final class Boot {
    private static final int FULLY_BOOTED = 4;

    static ThreadGroup_ mainGroup;

    private Boot() { }

    static void main(Thread_ main) {
        VM.initialise(String.class);
        VM.initialise(System.class);
        VM.initialise(Class.class);
        ThreadGroup_ system = VM.allocate(ThreadGroup_.class);
        system.$init();
        ThreadGroup_ group = (ThreadGroup_) (Object) new ThreadGroup((ThreadGroup) (Object) system, "main");
        mainGroup = group;
        VM.initialise(Thread.class);
        main.attach(group);
        VM.attachMain();
        VM.initialise(Reference.class);
        System_.initPhase1();

        ClassLoader loader = AppLoader.start();
        ClassLoader_.scl = loader;
        main.contextClassLoader = loader;
        VM_.initLevel(FULLY_BOOTED);
        try {
            VM.runMain();
        } catch (Throwable exception) {
            Threads.handle(main, exception);
            // Whatever a handler does with it, the launcher exits with 1.
            Threads.fail(exception);
        }
        Threads.end(main);
    }
}
