//! The annotations that mean something to a test, whether written directly or through a composed annotation.

use bogorvm_base::Error;
use bogorvm_frontend::classfile::{Annotation, Attributes, Element};
use bogorvm_frontend::program::{Class, Linker, Origin};

pub const MODEL_CHECK: &str = "bogorvm/junit/ModelCheck";

#[derive(Default)]
pub struct Marks(pub Vec<Annotation>);

impl Marks {
    /// `attributes` are those of `owner` or of one of its members.
    pub fn of(linker: &'static Linker, owner: &Class, attributes: &Attributes) -> Result<Marks, Error> {
        let (mut marks, mut seen) = (Marks::default(), Vec::new());
        let mut waiting = std::collections::VecDeque::from(read(owner, attributes)?);
        while let Some(annotation) = waiting.pop_front() {
            let is_of_framework = ["org/junit/", "org/testng/"].iter().any(|it| annotation.class.starts_with(it));
            if is_of_framework || annotation.class == MODEL_CHECK {
                marks.0.push(annotation);
            } else if !annotation.class.starts_with("java/") && !seen.contains(&annotation.class) {
                seen.push(annotation.class);
                // A JVM also passes over an annotation whose class is missing.
                if linker.class_path().class(annotation.class)?.is_some() {
                    let class = load(linker, annotation.class)?;
                    waiting.extend(read(class, &class.def.attributes)?);
                }
            }
        }
        Ok(marks)
    }

    /// Those of the class and of all its supertypes, the nearest first.
    pub fn inherited(linker: &'static Linker, class: &'static Class) -> Result<Marks, Error> {
        let each = hierarchy(class).map(|class| Marks::of(linker, class, &class.def.attributes));
        Ok(Marks(each.collect::<Result<Vec<_>, _>>()?.into_iter().flat_map(|marks| marks.0).collect()))
    }

    pub fn get(&self, class: &str) -> Option<&Annotation> {
        self.0.iter().find(|annotation| annotation.class == class)
    }

    pub fn has(&self, class: &str) -> bool {
        self.get(class).is_some()
    }
}

fn read(owner: &Class, attributes: &Attributes) -> Result<Vec<Annotation>, Error> {
    attributes.annotations().map_err(|cause| Error::MalformedClass {
        class: owner.java_name(),
        origin: "the class path".to_owned(),
        cause: cause.to_string(),
    })
}

pub fn load(linker: &'static Linker, name: &str) -> Result<&'static Class, Error> {
    linker.class(name).map_err(|error| error.into_error(name))
}

/// The class and its supertypes outside the JDK, superclasses first and the nearest first.
pub fn hierarchy(class: &'static Class) -> impl Iterator<Item = &'static Class> {
    std::iter::once(class).chain(class.supertypes.iter().copied()).filter(|class| class.origin == Origin::Application)
}

/// As a reader knows it: `@Disabled("flaky")`, `@ExtendWith(MockitoExtension)`.
pub fn spelled(annotation: &Annotation) -> String {
    fn simple(class: &str) -> &str {
        class.rsplit(['/', '$']).next().unwrap_or(class)
    }
    fn shown(element: &Element) -> Option<String> {
        match element {
            Element::Text(text) => Some(format!("\"{text}\"")),
            Element::Class(class) | Element::Enum(class) => Some(simple(class).to_owned()),
            Element::Array(items) => Some(items.iter().map(shown).collect::<Option<Vec<_>>>()?.join(", ")),
            _ => None,
        }
    }
    let value = annotation.get("value").and_then(shown).map(|value| format!("({value})"));
    format!("@{}{}", simple(annotation.class), value.unwrap_or_default())
}

/// Whether the class, or anything that it declares or inherits, has Jupiter's `@Timeout`.
pub fn sets_timeout(linker: &'static Linker, class: &'static Class) -> Result<bool, Error> {
    for owner in hierarchy(class) {
        let members = owner.def.methods.iter().map(|method| &method.attributes);
        for attributes in members.chain([&owner.def.attributes]) {
            if Marks::of(linker, owner, attributes)?.has("org/junit/jupiter/api/Timeout") {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
