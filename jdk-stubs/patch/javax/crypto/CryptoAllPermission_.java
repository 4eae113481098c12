package patch.javax.crypto;

final class CryptoAllPermission_ {
    static CryptoAllPermission_ INSTANCE;

    private CryptoAllPermission_() { }
}
