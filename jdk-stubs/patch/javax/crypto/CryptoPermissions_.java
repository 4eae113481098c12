package patch.javax.crypto;

import java.security.Permission;

final class CryptoPermissions_ {
    native void add(Permission permission);
}
