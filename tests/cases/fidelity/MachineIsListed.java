// expect: verified
// flags: -Duser.name=ada
// assumes: os.name is "Linux"
// assumes: user.language is "en"
// assumes: user.timezone is "UTC"
// assumes: line.separator
// assumes: no terminal
// does not assume: user.name
import java.time.LocalDate;

public class MachineIsListed {
    public static void main(String[] args) {
        assert System.getProperty("os.name").equals("Linux") && System.getProperty("user.name").equals("ada");
        assert String.format("%.1f", 0.5).equals("0.5");
        assert LocalDate.now().getDayOfMonth() == 1;
        assert System.console() == null && System.lineSeparator().equals("\n");
    }
}
