package bogorvm.runtime;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import patch.java.lang.reflect.AccessibleObject_;

/** The providers that the JDK's modules declare for a service, then those on the class path. */
public final class Services<S> implements Iterator<ServiceLoader.Provider<S>> {
    private final Class<S> service;
    private final String[] inJdk;
    private final Iterator<ServiceLoader.Provider<S>> onClassPath;
    private int position;

    public Services(Class<S> service, Iterator<ServiceLoader.Provider<S>> onClassPath) {
        this.service = service;
        this.inJdk = Library.jdkProviders(service);
        this.onClassPath = onClassPath;
    }

    @Override
    public boolean hasNext() {
        return position < inJdk.length || onClassPath.hasNext();
    }

    @Override
    public ServiceLoader.Provider<S> next() {
        if (position == inJdk.length) {
            return onClassPath.next();
        }
        String name = inJdk[position++];
        try {
            return new JdkProvider<>(service, Class.forName(name, false, null));
        } catch (ClassNotFoundException cause) {
            throw new ServiceConfigurationError(service.getName() + ": the JDK lacks " + name, cause);
        }
    }

    /** A module's provider is a subtype of the service, or has a static method that makes one. */
    private record JdkProvider<S>(Class<S> service, Class<?> declared) implements ServiceLoader.Provider<S> {
        private Method factory() {
            try {
                return declared.getDeclaredMethod("provider");
            } catch (NoSuchMethodException absent) {
                return null;
            }
        }

        private static <T> T open(T member) {
            ((AccessibleObject_) member).override = true;
            return member;
        }

        @Override
        public Class<? extends S> type() {
            Method factory = factory();
            return (factory == null ? declared : factory.getReturnType()).asSubclass(service);
        }

        @Override
        public S get() {
            Method factory = factory();
            try {
                Object made = factory == null
                        ? open(declared.getConstructor()).newInstance()
                        : open(factory).invoke(null);
                return service.cast(made);
            } catch (ReflectiveOperationException failure) {
                Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
                throw new ServiceConfigurationError(service.getName() + ": cannot make " + declared.getName(), cause);
            }
        }
    }
}
