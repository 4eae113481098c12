// expect: assertion
// why: the rule for centuries is missing, which only the choice of 2100 shows.

import java.time.Year;

import bogorvm.Verify;

public class LeapYear {
    public static void main(String[] args) {
        int year = Verify.choose(2090, 2110);
        assert (year % 4 == 0) == Year.isLeap(year) : year; // <- here
    }
}
