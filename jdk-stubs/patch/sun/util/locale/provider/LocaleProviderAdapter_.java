package patch.sun.util.locale.provider;

import bogorvm.runtime.Locales;
import bogorvm.runtime.Memo;
import java.util.Locale;

public final class LocaleProviderAdapter_ {
    private LocaleProviderAdapter_() { }

    static native LocaleProviderAdapter_ getAdapter$original(Class<?> provider, Locale locale);

    public static LocaleProviderAdapter_ getAdapter(Class<?> provider, Locale locale) {
        Locales.request(provider, locale);
        return Memo.recall(provider, locale) instanceof LocaleProviderAdapter_ known
                ? known
                : Memo.keep(provider, locale, getAdapter$original(provider, locale));
    }
}
