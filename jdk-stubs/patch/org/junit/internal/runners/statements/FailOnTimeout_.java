package patch.org.junit.internal.runners.statements;

import bogorvm.runtime.tests.Timeouts;
import org.junit.runners.model.Statement;

final class FailOnTimeout_ {
    private Statement originalStatement;
    private Statement fOriginalStatement;

    public void evaluate$model() throws Throwable {
        Statement body;
        try {
            body = originalStatement;
        } catch (NoSuchFieldError before412) {
            Timeouts.inThread(null, false, Timeouts.of(fOriginalStatement));
            return;
        }
        Timeouts.inThread("Time-limited test", true, Timeouts.of(body));
    }
}
