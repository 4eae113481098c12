package patch.sun.util.locale.provider;

import bogorvm.runtime.Locales;
import java.util.Locale;

public final class LocaleProviderAdapter_ {
    private LocaleProviderAdapter_() { }

    static native LocaleProviderAdapter_ getAdapter$original(Class<?> provider, Locale locale);

    public static LocaleProviderAdapter_ getAdapter(Class<?> provider, Locale locale) {
        Locales.request(provider, locale);
        return getAdapter$original(provider, locale);
    }
}
