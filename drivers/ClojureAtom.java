import clojure.java.api.Clojure;
import clojure.lang.IFn;

/** Clojure compiles a function that adds to an atom. Two threads call it, and both additions count. */
public class ClojureAtom {
    public static void main(String[] args) throws InterruptedException {
        IFn load = Clojure.var("clojure.core", "load-string");
        IFn add = (IFn) load.invoke("(def total (atom 0)) (fn [] (swap! total inc))");

        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assert load.invoke("@total").equals(2L);
    }
}
