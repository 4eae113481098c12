// expect: verified
// assumes: the stack overflows

public class SmallStackIsListed {
    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public static void main(String[] args) throws Exception {
        new Thread(null, () -> depth(900), "small", 1).start();
    }
}
