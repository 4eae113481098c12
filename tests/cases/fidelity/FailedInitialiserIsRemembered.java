// expect: verified

/** Each later use of a class whose initialiser has failed gets an error whose cause says how. */
public class FailedInitialiserIsRemembered {
    static class Broken {
        static int value = 1 / Integer.parseInt("0");
    }

    static Throwable use() {
        try {
            Broken.value++;
            return null;
        } catch (LinkageError error) {
            return error;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first = new Thread(FailedInitialiserIsRemembered::use, "first");
        first.start();
        first.join();
        Throwable cause = use().getCause();
        assert cause instanceof ExceptionInInitializerError;
        assert cause.getMessage().equals("Exception java.lang.ArithmeticException: / by zero [in thread \"first\"]");
        assert cause.getStackTrace()[0].getMethodName().equals("<clinit>");
    }
}
