package bogorvm.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Hands a test, or every test of a class, to bogorvm, which tries every thread schedule. The test passes only if none
 * fails. Each element is the command's flag of that name, and takes precedence over the build's setting.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE, ElementType.ANNOTATION_TYPE})
@Test
@ExtendWith(ModelCheckExtension.class)
public @interface ModelCheck {
    /** The order in which schedules are explored. The last three only sample, and so end incomplete. */
    enum Search { AUTO, DFS, BFS, GREEDY, ASTAR, RANDOM, PCT, POS }

    /** What a data race means. */
    enum Races { WARN, ERROR, OFF }

    /** What a read may see. By default Java's model applies until its search grows too big, and then sequential consistency. */
    enum MemoryModel { DEFAULT, JAVA, SC }

    Search search() default Search.AUTO;

    /** Such as "30s" or "5m". One minute, unless the build says otherwise. */
    String timeLimit() default "";

    /** Such as "2G". */
    String memoryLimit() default "";

    long maxStates() default -1;

    int maxDepth() default -1;

    /** Covers only the schedules that preempt a thread at most this often. */
    int preemptions() default -1;

    /** For a sampling search. */
    long maxRuns() default -1;

    long seed() default 0;

    /** Lets the test pass, and print that it is not proved, if a bound ends the search with nothing found. */
    boolean acceptIncomplete() default false;

    Races races() default Races.WARN;

    MemoryModel memoryModel() default MemoryModel.DEFAULT;

    boolean spuriousWakeups() default false;

    /** How long threads that could run may stall in one run, such as "100ms". One second by default. */
    String patience() default "";
}
