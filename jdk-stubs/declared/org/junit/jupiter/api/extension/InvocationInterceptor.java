package org.junit.jupiter.api.extension;

public interface InvocationInterceptor {
    interface Invocation {
        Object proceed() throws Throwable;
    }
}
