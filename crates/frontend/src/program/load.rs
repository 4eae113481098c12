//! Finds classes and links them to their supertypes (JVMS 5.3).

use std::borrow::Cow;
use std::sync::OnceLock;

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use xxhash_rust::xxh3::xxh3_64;

use super::class::Members;
use super::{
    Class, Definition, Field, HEADER_WORDS, Layout, LinkError, Linker, Loader, Method, Origin, Shape, Variable,
    deliberate_races, stubs,
};
use crate::arena;
use crate::classfile::descriptor::{self, Type};
use crate::classfile::{self, ClassDef, Malformed, VERSION_OF_RELEASE_ZERO, flag, keep};
use crate::translate::assemble::{self, OBJECT};

pub(super) const RUNTIME_PACKAGE: &str = "bogorvm/runtime/";
/// Every name that starts with this is an empty class, which stands for a request to `WarmUp`.
pub const WARM_UP_PREFIX: &str = "bogorvm/runtime/WarmUp$$";
const MODELLED_MONITORS: [&str; 3] = ["java/lang/Thread", "java/lang/ThreadGroup", "bogorvm/runtime/Console"];
const TEST_LIBRARIES: [&str; 12] = [
    "org/mockito/",
    "org/objenesis/",
    "net/bytebuddy/",
    "org/junit/",
    "junit/",
    "org/testng/",
    "org/opentest4j/",
    "org/assertj/",
    "org/hamcrest/",
    "org/awaitility/",
    "kotlin/test/",
    "com/google/common/truth/",
];
const THREAD_SAFE_PREFIXES: [&str; 17] = [
    "java/util/concurrent/",
    "java/util/logging/",
    "java/util/Locale",
    "java/util/ResourceBundle",
    "java/util/TimeZone",
    "java/lang/Thread",
    "java/lang/Class",
    "java/lang/Enum",
    "java/lang/Module",
    "java/lang/invoke/",
    "java/lang/ref/",
    "java/lang/reflect/Method",
    "java/math/",
    "java/time/",
    "java/nio/charset/Charset",
    "jdk/internal/",
    "sun/",
];
/// Linking recurses on the host's stack.
const MAX_HIERARCHY_DEPTH: usize = 500;

/// What tells a class from all others.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub name: &'static str,
    pub origin: Origin,
    pub loader: Loader,
    pub definition: Option<&'static Definition>,
}

impl Identity {
    fn built_in(name: &'static str, origin: Origin) -> Identity {
        let loader = if origin == Origin::Jdk { Loader::BOOT } else { Loader::APPLICATION };
        Identity { name, origin, loader, definition: None }
    }
}

impl Linker {
    /// Loads a class or an array class by the name that instructions use.
    pub fn class(&'static self, name: &str) -> Result<&'static Class, LinkError> {
        self.load(name, &mut Vec::new())
    }

    /// Loads the type that a field descriptor names, primitives included.
    pub fn class_of_descriptor(&'static self, descriptor: &str) -> Result<&'static Class, LinkError> {
        match Type::of(descriptor) {
            Type::Reference => self.class(descriptor::class_name(descriptor)),
            primitive => Ok(self.primitive(primitive)),
        }
    }

    pub fn primitive(&'static self, value: Type) -> &'static Class {
        // No class's name holds a dot.
        let key = format!(".{}", value.keyword());
        let known = self.tables().classes.get(key.as_str()).copied();
        known.unwrap_or_else(|| {
            let _entered = self.enter_arena();
            let flags = flag::PUBLIC | flag::FINAL | flag::ABSTRACT;
            let def = ClassDef { name: value.keyword(), flags, ..ClassDef::default() };
            let identity = Identity::built_in(keep(key), Origin::Jdk);
            self.publish(self.link(identity, def, Shape::Primitive(value), None, Vec::new()))
        })
    }

    pub fn array_of(&'static self, component: &'static Class) -> Result<&'static Class, LinkError> {
        if let Some(array) = component.array.get() {
            return Ok(array);
        }
        let _entered = self.enter_arena();
        let name = keep(format!("[{}", component.descriptor()));
        let flags = component.def.flags & flag::PUBLIC | flag::FINAL | flag::ABSTRACT;
        let &Class { origin, loader, definition, .. } = component;
        let unique_name = definition.map_or(name, |_| keep(format!("{name}.{:x}", component.key)));
        let identity = Identity { name: unique_name, origin, loader, definition };
        let elements = self.variable(identity, "");
        let shape = Shape::Array { element: component.value_type(), component, elements };
        let interfaces = vec![self.class("java/lang/Cloneable")?, self.class("java/io/Serializable")?];
        let def = ClassDef { name, flags, ..ClassDef::default() };
        let array = self.publish(self.link(identity, def, shape, Some(self.class(OBJECT)?), interfaces));
        Ok(component.array.get_or_init(|| array))
    }

    /// `subtypes` are the classes whose loading waits for this one.
    fn load(&'static self, name: &str, subtypes: &mut Vec<&'static str>) -> Result<&'static Class, LinkError> {
        if let Some(class) = self.tables().classes.get(name) {
            return Ok(class);
        }
        if let Some(component) = name.strip_prefix('[') {
            if !descriptor::is_field(name) {
                return Err(LinkError::MissingClass(name.to_owned()));
            }
            return self.array_of(self.class_of_descriptor(component)?);
        }
        let _entered = self.enter_arena();
        let appended = self.tables().appended.get(name).copied();
        let (def, origin) =
            appended.map_or_else(|| self.read(name), |file| Ok((file.def.clone(), Origin::Application)))?;
        if subtypes.contains(&def.name) {
            return Err(damaged(name, &self.file_of(name), Malformed::new("it is its own supertype")).into());
        } else if subtypes.len() > MAX_HIERARCHY_DEPTH {
            let cause = format!("it has more than {MAX_HIERARCHY_DEPTH} levels of subtypes");
            return Err(damaged(name, &self.file_of(name), Malformed::new(cause)).into());
        }
        subtypes.push(def.name);
        let parent = def.parent.map(|parent| self.load(parent, subtypes)).transpose()?;
        let interfaces: Vec<_> =
            def.interfaces.iter().map(|each| self.load(each, subtypes)).collect::<Result<_, _>>()?;
        subtypes.pop();
        check_supertypes(name, parent, &interfaces)?;
        tracing::trace!(class = name, "loaded");
        let identity = Identity::built_in(def.name, origin);
        let identity = appended.map_or(identity, |_| Identity { loader: Loader::BOOT, ..identity });
        Ok(self.publish(self.link(identity, def, Shape::Instance, parent, interfaces)))
    }

    fn read(&'static self, name: &str) -> Result<(ClassDef, Origin), LinkError> {
        if let Some(made) = self.tables().pending.get(name) {
            return Ok(made.clone());
        }
        if name.starts_with(WARM_UP_PREFIX) {
            return Ok((assemble::class(keep(name.to_owned()), Vec::new()), Origin::Jdk));
        }
        let library = match name.starts_with(RUNTIME_PACKAGE) {
            true => self.embedded.stub(name).map(Cow::Borrowed),
            false => self
                .embedded
                .api_class(name)
                .map_or_else(|| self.jdk.class(name), |bytes| Ok(Some(Cow::Borrowed(bytes))))?,
        };
        if let Some(bytes) = library {
            let bytes: &'static [u8] = match bytes {
                Cow::Borrowed(mapped) => mapped,
                Cow::Owned(inflated) => arena::keep(inflated),
            };
            let def = ClassDef::read(bytes)
                .and_then(|mut def| stubs::patch(&mut def, self.embedded, self.jdk.version()).map(|()| def));
            return Ok((def.map_err(|cause| damaged(name, &self.file_of(name), cause))?, Origin::Jdk));
        }
        // The few stubs outside the runtime's package stand in for classes of the class path.
        let def = self
            .embedded
            .stub(name)
            .map_or_else(|| self.read_application_class(name).map(Ok), |it| Ok(ClassDef::read(it)))?;
        let def = def.and_then(|mut def| stubs::patch(&mut def, self.embedded, self.jdk.version()).map(|()| def));
        Ok((def.map_err(|cause| damaged(name, &self.file_of(name), cause))?, Origin::Application))
    }

    pub(super) fn read_application_class(&self, name: &str) -> Result<ClassDef, LinkError> {
        let _entered = self.enter_arena();
        let found = self.class_path().class(name)?.ok_or_else(|| LinkError::MissingClass(name.to_owned()))?;
        let mut def = ClassDef::read(arena::keep(found.bytes)).map_err(|cause| damaged(name, &found.origin, cause))?;
        self.refuse_too_new(&def)?;
        let fault = match classfile::validate(&def).and_then(|()| classfile::check_declarations(&def)) {
            Err(cause) => cause,
            Ok(()) if def.name != name => Malformed::new(format!("it holds class {}", dotted(def.name))),
            Ok(()) if self.rewrite.as_ref().is_some_and(|rewrite| rewrite(&mut def).is_none()) => {
                Malformed::new("an edit does not fit it")
            }
            Ok(()) => return Ok(def),
        };
        Err(damaged(name, &found.origin, fault).into())
    }

    pub(super) fn refuse_too_new(&self, def: &ClassDef) -> Result<(), Error> {
        let (release, jdk) = (u32::from(def.version.saturating_sub(VERSION_OF_RELEASE_ZERO)), self.jdk.version());
        if release > jdk { Err(Error::ClassTooNew { class: dotted(def.name), release, jdk }) } else { Ok(()) }
    }

    fn variable(&self, class: Identity, field: &str) -> Variable {
        class
            .definition
            .map_or_else(|| Variable(self.variables.take(1)), |_| self.variable_of_defined(class.name, field))
    }

    /// If another run has loaded it meanwhile, that one stands.
    pub(super) fn publish(&self, class: &'static Class) -> &'static Class {
        self.tables().classes.entry(class.unique_name).or_insert(class)
    }

    pub(super) fn link(
        &self,
        identity @ Identity { name: unique_name, origin, loader, definition }: Identity,
        def: ClassDef,
        shape: Shape,
        parent: Option<&'static Class>,
        interfaces: Vec<&'static Class>,
    ) -> &'static Class {
        let empty = |words| Layout { words, references: Vec::new() };
        let mut instance = parent.map_or(empty(HEADER_WORDS), |parent| parent.instance.clone());
        // The first word of the statics is the state of the class's initialisation.
        let mut statics = empty(HEADER_WORDS + 1);
        let mut offsets = Vec::with_capacity(def.fields.len());
        for field in &def.fields {
            let layout = if field.has(flag::STATIC) { &mut statics } else { &mut instance };
            if Type::of(field.descriptor) == Type::Reference {
                layout.references.push(layout.words);
            }
            offsets.push(layout.words);
            layout.words += 1;
        }

        let mut supertypes: Vec<&'static Class> = Vec::new();
        for direct in parent.iter().chain(&interfaces) {
            for each in std::iter::once(direct).chain(&direct.supertypes) {
                if !supertypes.contains(each) {
                    supertypes.push(each);
                }
            }
        }

        let class: &'static Class = arena::keep(Class {
            id: self.classes.take(1),
            key: xxh3_64(unique_name.as_bytes()),
            unique_name,
            loader,
            definition,
            name: def.name,
            hidden: matches!(shape, Shape::Instance)
                && (def.version == 0
                    || definition.is_some_and(|it| it.hidden.is_some())
                    || def.name.starts_with(RUNTIME_PACKAGE)
                    || self.embedded.api_class(def.name).is_some()),
            has_modelled_monitor: parent.is_some_and(|parent| parent.has_modelled_monitor)
                || MODELLED_MONITORS.contains(&def.name),
            races_on_purpose: origin == Origin::Jdk
                && THREAD_SAFE_PREFIXES.iter().any(|prefix| def.name.starts_with(prefix)),
            races_on_elements: deliberate_races::races_on_elements(def.name, origin),
            is_test_library: TEST_LIBRARIES.iter().any(|prefix| def.name.starts_with(prefix))
                || def.name.contains("$MockitoMock$"),
            def,
            origin,
            parent,
            interfaces,
            supertypes,
            shape,
            instance,
            statics,
            members: OnceLock::new(),
            initialiser: OnceLock::new(),
            array: OnceLock::new(),
            inner_classes: OnceLock::new(),
            fields_by_name: OnceLock::new(),
        });
        let fields = class.def.fields.iter().zip(offsets).map(|(def, offset)| {
            let (value, volatile) = (Type::of(def.descriptor), def.has(flag::VOLATILE));
            Field { class, def, value, offset, volatile, variable: self.variable(identity, def.name) }
        });
        let methods = class.def.methods.iter().map(|def| Method::new(class, def));
        class.members.get_or_init(|| Members { fields: fields.collect(), methods: methods.collect() });
        class
    }
}

pub(super) fn check_supertypes(name: &str, parent: Option<&Class>, interfaces: &[&Class]) -> Result<(), LinkError> {
    let unfit_parent = parent.filter(|parent| parent.is_interface() || parent.def.flags & flag::FINAL != 0);
    unfit_parent.or(interfaces.iter().copied().find(|each| !each.is_interface())).map_or(Ok(()), |unfit| {
        let message = format!("class {} cannot inherit from {}", dotted(name), unfit.java_name());
        Err(LinkError::Mismatch("java/lang/IncompatibleClassChangeError", message))
    })
}

pub(super) fn damaged(class: &str, origin: &str, cause: Malformed) -> Error {
    Error::MalformedClass { class: dotted(class), origin: origin.to_owned(), cause: cause.to_string() }
}
