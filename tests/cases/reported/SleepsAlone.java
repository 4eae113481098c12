// expect: verified
// why: Main alone sleeps in an endless loop, which has few states.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.concurrent.atomic.*;
public class SleepsAlone {
  public static void main(String[] a) throws Exception { while (true) Thread.sleep(1000); }
}
