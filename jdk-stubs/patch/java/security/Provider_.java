package patch.java.security;

import bogorvm.runtime.Library;
import bogorvm.runtime.VM;
import bogorvm.runtime.WarmUp;
import java.security.Provider;

public final class Provider_ {
    private Provider_() { }

    public static final class Service {
        private Provider provider;
        private String type;
        private String algorithm;

        private Service() { }

        native Object newInstance$original(Object parameter);

        public Object newInstance(Object parameter) {
            if (!VM.isApplicationClass(provider.getClass())) {
                Library.warmUp(WarmUp.ALGORITHM, provider.getName() + " " + type + " " + algorithm);
            }
            return newInstance$original(parameter);
        }
    }
}
