// expect: verified
// assumes: waiting to load a class or to print

public class HiddenWaitIsListed {
    static volatile boolean hasPrinted;

    public static void main(String[] args) throws Exception {
        Thread printer = new Thread(() -> {
            System.out.println("printer");
            hasPrinted = true;
        });
        printer.start();
        new Thread(() -> System.out.println("rival")).start();
        assert printer.getState() != Thread.State.BLOCKED || hasPrinted;
    }
}
