// expect: assertion
// why: The object is shared before its constructor ends, so its final field is not frozen yet (JLS 17.5).
public class FinalSeenTooEarly {
    static FinalSeenTooEarly last;
    final int port;

    FinalSeenTooEarly() {
        port = 8080;
        last = this;
    }

    public static void main(String[] args) {
        new Thread(FinalSeenTooEarly::new).start();
        FinalSeenTooEarly seen = last;
        assert seen == null || seen.port == 8080; // <- here
    }
}
