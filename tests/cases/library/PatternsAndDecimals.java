// expect: output
// why: Regular expressions and exact arithmetic.
import java.math.*;
import java.util.*;
import java.util.regex.*;

public class PatternsAndDecimals {
    public static void main(String[] args) throws Exception {
        Matcher order = Pattern.compile("(?<count>\\d+) x (?<price>\\d+\\.\\d\\d)").matcher("3 x 19.99, 12 x 0.35");
        BigDecimal total = BigDecimal.ZERO;
        while (order.find()) {
            total = total.add(new BigDecimal(order.group("price")).multiply(new BigDecimal(order.group("count"))));
        }
        System.out.println(total + " " + total.precision() + " " + total.divide(BigDecimal.valueOf(7), 4, RoundingMode.HALF_EVEN));
        System.out.println(BigDecimal.TEN.sqrt(MathContext.DECIMAL128) + " " + new BigDecimal("1E+3").toPlainString() + " " + new BigDecimal(0.1));
        System.out.println(BigDecimal.ZERO.precision() + " " + new BigDecimal("-1.50").stripTrailingZeros() + " " + BigDecimal.valueOf(Long.MIN_VALUE).precision());
        BigInteger mersenne = BigInteger.TWO.pow(127).subtract(BigInteger.ONE);
        System.out.println(mersenne + " " + mersenne.isProbablePrime(10) + " " + BigInteger.TEN.modInverse(mersenne).toString(36));
        for (long value : new long[] {0, 1, -1, 12, -256, -257, Long.MIN_VALUE}) {
            BigInteger big = BigInteger.valueOf(value).shiftLeft(40);
            System.out.println(big.bitLength() + " " + big.bitCount() + " " + big.getLowestSetBit() + " " + big.and(mersenne));
        }
        System.out.println(Arrays.toString("a, b;c".split("[,;]\\s*")) + " " + "caf\u00e9".matches("(?iu)\\p{IsLatin}+\u00c9") + " " + "ab".replaceAll("(a)(b)", "$2$1"));
        try {
            Pattern.compile("(a");
        } catch (PatternSyntaxException e) {
            System.out.println(e.getDescription());
        }
    }
}
