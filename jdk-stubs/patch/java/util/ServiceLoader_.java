package patch.java.util;

import bogorvm.runtime.Services;
import bogorvm.runtime.VM;
import java.util.Collections;
import java.util.Iterator;
import java.util.ServiceLoader;

public final class ServiceLoader_<S> {
    private Class<S> service;

    private ServiceLoader_() { }

    static native void checkCaller$original(Class<?> caller, Class<?> service);

    native Iterator<ServiceLoader.Provider<S>> newLookupIterator$original();

    /** The JDK's modules have no descriptors here to say what they use. */
    static void checkCaller(Class<?> caller, Class<?> service) {
        if (caller == null || VM.isApplicationClass(caller)) {
            checkCaller$original(caller, service);
        }
    }

    Iterator<ServiceLoader.Provider<S>> newLookupIterator() {
        return new Services<>(service, newLookupIterator$original());
    }

    static final class ModuleServicesLookupIterator {
        Iterator<?> iteratorFor(ClassLoader loader) {
            return Collections.emptyIterator();
        }
    }
}
