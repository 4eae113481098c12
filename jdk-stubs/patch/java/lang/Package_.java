package patch.java.lang;

import java.net.URL;

public final class Package_ {
    private Package_() { }

    public native void $init(String name, Module module);

    public native void $init(String name, String specificationTitle, String specificationVersion,
            String specificationVendor, String title, String version, String vendor, URL seal, ClassLoader loader);
}
