package patch.sun.util.locale.provider;

import bogorvm.runtime.Locales;
import java.util.List;
import java.util.Locale;

public final class LocaleServiceProviderPool_ {
    private Class<?> providerClass;

    private LocaleServiceProviderPool_() { }

    native List<?> findProviders$original(Locale locale, boolean isObjectProvider);

    List<?> findProviders(Locale locale, boolean isObjectProvider) {
        Locales.request(providerClass, locale);
        return findProviders$original(locale, isObjectProvider);
    }
}
