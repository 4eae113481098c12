package bogorvm.runtime;

import java.nio.charset.Charset;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.Security;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Fills the JDK's lazy caches before the base, so that filling them is not interleaved. The program cannot tell.
 *
 * <p>Patches ask for this through {@link Library#warmUp}. The checker learns each request as an empty class to
 * preinitialise, named {@code WarmUp$$KIND$KEY}.
 */
public final class WarmUp {
    public static final String LOG_MANAGER = "logManager";
    public static final String LOG_HANDLERS = "logHandlers";
    public static final String ZONE = "zone";
    public static final String TIME_ZONE = "timeZone";
    public static final String DEFAULT_ZONE = "defaultZone";
    public static final String CHARSET = "charset";
    public static final String ALGORITHM = "algorithm";

    static final String PREFIX = "bogorvm.runtime.WarmUp$$";

    private WarmUp() { }

    static void run(String request) {
        int end = request.indexOf('$');
        String kind = request.substring(0, end);
        String key = request.substring(end + 1).replace('.', '/');
        switch (kind) {
            case LOG_MANAGER -> Logging.warmManager();
            case LOG_HANDLERS -> Logging.warmHandlers();
            case ZONE -> ZoneId.of(key).getRules();
            case TIME_ZONE -> TimeZone.getTimeZone(key);
            case DEFAULT_ZONE -> ZoneId.systemDefault();
            case CHARSET -> Charset.forName(key);
            case ALGORITHM -> warmAlgorithm(key.split(" ", 3));
            default -> Locales.warm(kind, Locale.forLanguageTag(key));
        }
    }

    private static void warmAlgorithm(String[] names) {
        try {
            Security.getProvider(names[0]).getService(names[1], names[2]).newInstance(null);
            if (names[1].equals("SecureRandom")) {
                // This loads every provider.
                new SecureRandom();
            }
        } catch (NoSuchAlgorithmException needsParameter) {
            // Its provider is loaded all the same.
        }
    }
}
