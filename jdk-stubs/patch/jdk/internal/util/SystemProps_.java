package patch.jdk.internal.util;

import bogorvm.runtime.VM;
import java.util.HashMap;
import java.util.Map;

final class SystemProps_ {
    private SystemProps_() { }

    static Map<String, String> initProperties() {
        String[] pairs = VM.properties();
        Map<String, String> properties = new HashMap<>(2 * pairs.length);
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
        return properties;
    }
}
