// expect: verified
// why: A parallel stream's reduction gives the sequential result.
import java.math.BigDecimal;
import java.util.List;

public class InvoiceTotals {
    public static void main(String[] args) throws Exception {
        List<BigDecimal> lines = List.of(new BigDecimal("1.10"), new BigDecimal("2.25"), new BigDecimal("0.65"));
        BigDecimal total = lines.parallelStream().reduce(BigDecimal.ZERO, BigDecimal::add);
        assert total.compareTo(new BigDecimal("4")) == 0 : total;
    }
}
