// expect: verified
// why: Closing a stream is no error, but using it afterwards is.
public class ClosedConsole {
    public static void main(String[] args) {
        System.out.close();
        assert !System.out.checkError();
        System.out.println("lost");
        assert System.out.checkError();
        System.err.close();
        System.err.flush();
        assert System.err.checkError();
    }
}
