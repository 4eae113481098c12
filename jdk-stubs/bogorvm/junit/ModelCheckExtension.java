package bogorvm.junit;

import org.junit.jupiter.api.extension.Extension;

/** Takes the place of the extension that starts a check, since inside the check the test has to run. */
final class ModelCheckExtension implements Extension { }
