// expect: verified
// why: Two threads are the first to match and to calculate, with shared constants.
import java.math.*;
import java.util.regex.*;

public class FirstDecimal {
    static final Pattern PRICE = Pattern.compile("\\d+\\.\\d\\d");
    static final BigDecimal RATE = new BigDecimal("0.175");

    static void work(int id) {
        assert PRICE.matcher(id + ".50").matches() && "a b".split("\\s+").length == 2;
        BigDecimal share = RATE.multiply(BigDecimal.valueOf(id)).divide(BigDecimal.TEN, MathContext.DECIMAL64);
        assert share.compareTo(RATE) < 0 && RATE.toString().equals("0.175") && RATE.precision() == 3;
        assert BigInteger.TEN.pow(30 + id).toString().length() == 31 + id && BigInteger.TEN.bitLength() == 4;
    }

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> work(1));
        other.start();
        work(2);
        other.join();
    }
}
