package patch.javax.crypto;

import java.security.Permission;

public final class JceSecurity_ {
    private static CryptoPermissions_ defaultPolicy;

    private JceSecurity_() { }

    /** The unlimited policy, which is the JDK's default, without its files. */
    static void setupJurisdictionPolicies() {
        defaultPolicy = new CryptoPermissions_();
        defaultPolicy.add((Permission) (Object) CryptoAllPermission_.INSTANCE);
    }
}
