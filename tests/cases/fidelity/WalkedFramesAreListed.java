// expect: verified
// assumes: lack the frames of proxies

public class WalkedFramesAreListed {
    public static void main(String[] args) throws Exception {
        assert StackWalker.getInstance().walk(frames -> frames.count()) == 1;
    }
}
