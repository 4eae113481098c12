//! Whose accesses follow the memory model.
//!
//! An access is the *program's* if its own code makes it, or a class such as `ArrayList` or `AtomicInteger` makes it for that code.
//! The JDK's thread-safe classes, the checker's models, test frameworks and class initialisers are *trusted* instead. They read the newest
//! store, their writes are seen at once, and whatever they synchronise with counts as volatile. So the edges that they promise are there.

use bogorvm_frontend::program::{Class, Method, Origin};

use super::super::memory::Touch;
use super::super::{Mode, Vm};

/// Of the classes that are trusted by their kind, these only do what their caller asks for.
const ACTS_FOR_CALLER: [&str; 27] = [
    "bogorvm/access/",
    "bogorvm/runtime/Adapter",
    "bogorvm/runtime/Combinators",
    "bogorvm/runtime/Conversions",
    "bogorvm/runtime/Copies",
    "bogorvm/runtime/Elements",
    "bogorvm/runtime/FieldAccess",
    "bogorvm/runtime/Handle",
    "bogorvm/runtime/Lookups",
    "bogorvm/runtime/Reflect",
    "com/google/common/truth/",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/VarHandle",
    "java/util/concurrent/atomic/Atomic",
    "jdk/internal/misc/ScopedMemoryAccess",
    "jdk/internal/misc/Unsafe",
    "jdk/internal/reflect/",
    "jdk/internal/util/ArraysSupport",
    "junit/framework/Assert",
    "kotlin/test/",
    "org/assertj/",
    "org/hamcrest/",
    "org/junit/Assert",
    "org/junit/jupiter/api/Assert",
    "org/testng/Assert",
    "sun/misc/Unsafe",
    "sun/reflect/",
];

/// The classes whose methods fill the arrays of strings. Those are immutable to every thread, and with histories each would have to be shared.
const MAKES_STRINGS: [&str; 4] =
    ["java/lang/AbstractStringBuilder", "java/lang/Integer", "java/lang/Long", "java/lang/String"];

pub(super) fn is_trusted(class: &Class) -> bool {
    let is_among = |starts: &[&str]| starts.iter().any(|start| class.name.starts_with(start));
    let is_of_jdk = || class.races_on_purpose || class.name.starts_with("bogorvm/");
    (class.is_test_library || class.origin == Origin::Jdk && is_of_jdk())
        && class.component().is_none()
        && !is_among(&ACTS_FOR_CALLER)
}

fn makes_string(method: &Method) -> bool {
    MAKES_STRINGS.iter().any(|start| method.class.name.starts_with(start))
        && (method.def.descriptor.ends_with(")Ljava/lang/String;")
            || (method.class.name, method.def.name) == ("java/lang/String", "<init>"))
}

/// Such as `drainTo` and `addAll`. What they have the caller's collection do is done for the caller.
fn uses_callers_collection(method: &Method) -> bool {
    let parameters = method.def.descriptor.split(')').next().unwrap_or_default();
    method.class.name.starts_with("java/util/concurrent/")
        && ["Ljava/util/Collection;", "Ljava/util/Map;"].iter().any(|name| parameters.contains(name))
}

impl Vm {
    pub(in crate::vm) fn is_programs(&self, touch: &Touch) -> bool {
        let methods = || self.stack.frames.iter().rev().map(|frame| frame.code.method);
        let fills_bytes = touch.writes && self.state.heap.class(touch.at.object).name == "[B";
        let decides = methods().enumerate().find(|&(depth, method)| {
            method.class.is_own()
                || is_trusted(method.class) && (depth == 0 || !uses_callers_collection(method))
                || fills_bytes && makes_string(method)
        });
        let is_excused = || match self.field_of(touch.at) {
            Some(field) => {
                !field.class.is_own()
                    && (field.class.is_test_library
                        || !field.volatile && field.has_deliberate_races()
                        // A stale one would send Unsafe astray, which has no meaning in Java.
                        || (field.class.name, field.def.name) == ("java/nio/Buffer", "address"))
            }
            None => self.state.heap.class(touch.at.object).elements_have_deliberate_races(),
        };
        // Every use of a class comes after its initialiser.
        let initialises = || touch.writes && methods().any(|method| method.def.name == "<clinit>");
        decides.is_some_and(|(_, method)| method.class.is_own()) && !is_excused() && !initialises()
    }

    /// The concurrent collections also publish through plain accesses with fences around them.
    pub(super) fn mode_of_trusted(&self, touch: &Touch) -> Mode {
        let publishes = || {
            let class = self.stack.top().code.method.class;
            class.name.starts_with("java/util/concurrent/")
                && self.field_of(touch.at).map_or(class.races_on_elements, |field| field.has_deliberate_races())
        };
        if touch.synchronises() || publishes() { Mode::Volatile } else { Mode::Plain }
    }
}
