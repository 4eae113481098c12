package patch.java.math;

import java.math.BigInteger;

public final class BigDecimal_ {
    private BigDecimal_() { }

    /** The JDK's version takes a lock to grow a shared table. */
    static BigInteger expandBigIntegerTenPowers(int exponent) {
        return BigInteger.TEN.pow(exponent);
    }
}
