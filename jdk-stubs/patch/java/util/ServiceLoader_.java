package patch.java.util;

import bogorvm.runtime.Services;
import java.util.Collections;
import java.util.Iterator;
import java.util.ServiceLoader;

public final class ServiceLoader_<S> {
    private Class<S> service;

    private ServiceLoader_() { }

    native Iterator<ServiceLoader.Provider<S>> newLookupIterator$original();

    Iterator<ServiceLoader.Provider<S>> newLookupIterator() {
        return new Services<>(service, newLookupIterator$original());
    }

    static final class ModuleServicesLookupIterator {
        Iterator<?> iteratorFor(ClassLoader loader) {
            return Collections.emptyIterator();
        }
    }
}
