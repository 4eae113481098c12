//! Keeps the JDK's immutable objects immutable. They cache results in fields, by races that are harmless on a JVM but
//! here would end steps and tell equal states apart.

use super::Source;
use crate::classfile::op::{POP, POP2, PUTFIELD, PUTSTATIC};
use crate::classfile::{Code, Operation};

/// Each field is one slot wide, and its class uses the value that it has just computed without reading it back.
fn caches_of(class: &str) -> &'static [&'static str] {
    match class {
        "java/math/BigDecimal" => &["precision", "stringCache"],
        "java/math/BigInteger" => &[
            "bitCountPlusOne",
            "bitLengthPlusOne",
            "lowestSetBitPlusTwo",
            "firstNonzeroIntNumPlusTwo",
            "numberOfTrailingZeroIntsPlusTwo",
        ],
        "java/util/Locale" => &["hashCodeValue"],
        "java/net/URI" => &[
            "hash",
            "schemeSpecificPart",
            "decodedUserInfo",
            "decodedAuthority",
            "decodedPath",
            "decodedQuery",
            "decodedFragment",
            "decodedSchemeSpecificPart",
        ],
        "sun/util/locale/BaseLocale" | "sun/nio/fs/UnixPath" => &["hash"],
        "java/time/ZoneOffset" => &["rules"],
        "java/security/Provider" => &["previousKey"],
        _ => &[],
    }
}

/// Drops the stores that fill those caches after initialisation.
pub(super) fn drop_stores(code: &mut Code, source: Source) {
    let caches = caches_of(source.class);
    if caches.is_empty() || source.method.name.starts_with('<') {
        return;
    }
    for instruction in &mut code.instructions {
        if let Operation::Field(opcode @ (PUTFIELD | PUTSTATIC), field) = instruction.operation
            && field.class == source.class
            && caches.contains(&field.name)
        {
            instruction.operation = Operation::Plain(if opcode == PUTFIELD { POP2 } else { POP });
        }
    }
}
