// expect: verified
// assumes: finalizers never run

public class FinalizerIsListed {
    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        System.out.println("finalized");
    }

    public static void main(String[] args) {
        new FinalizerIsListed();
    }
}
