//! Finds the program's `main` method.

use bogorvm_base::wording::dotted;
use bogorvm_base::{Error, spelling};

use super::load::damaged;
use super::{Class, LinkError, Linker, Method};
use crate::arena;
use crate::classfile::{ClassDef, Malformed, MemberDef, flag};

const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";
/// From this release on, `main` may be an instance method, and may take no arguments.
const INSTANCE_MAIN_RELEASE: u32 = 25;

impl Linker {
    /// The named class, else the manifest's, else the only one with a `main`; and that method.
    pub fn entry_point(&'static self, named: Option<&str>) -> Result<(&'static Class, &'static Method), Error> {
        let named = named.map(|name| name.strip_suffix(".class").unwrap_or(name).replace('.', "/"));
        let name = match named.or_else(|| self.class_path().manifest_main()) {
            Some(name) => name,
            None => self.only_main_class()?,
        };
        let class = self.named_class(&name)?;
        let mut mains =
            [WITH_ARGUMENTS, "()V"].into_iter().filter_map(|descriptor| class.resolve_method("main", descriptor));
        let main = mains.find(|method| self.is_main(method.def));
        main.map(|main| (class, main)).ok_or_else(|| Error::NoMainMethod { class: class.java_name() })
    }

    /// Loads a class whose name the user has typed.
    pub(super) fn named_class(&'static self, name: &str) -> Result<&'static Class, Error> {
        self.class(name).map_err(|error| match error {
            LinkError::MissingClass(missing)
                if missing == name
                    && let Some(nearest) = self.nearest_class(name) =>
            {
                Error::MisspeltClass { class: dotted(name), nearest }
            }
            LinkError::Mismatch(_, cause) => damaged(name, &self.file_of(name), Malformed::new(cause)),
            error => error.into_error(name),
        })
    }

    /// The class of the inputs that a misspelt name may mean, with dots.
    pub fn nearest_class(&self, name: &str) -> Option<String> {
        let classes: Vec<String> = self.input_classes().ok()?.iter().map(|class| dotted(class)).collect();
        let (name, nearest) = (dotted(name), |name| spelling::nearest_class(name, classes.iter().map(String::as_str)));
        // As in `Transfer.java` and `Transfer.main`.
        nearest(&name).or_else(|| nearest(name.rsplit_once('.')?.0)).map(str::to_owned)
    }

    fn is_main(&self, method: &MemberDef) -> bool {
        let classic = method.descriptor == WITH_ARGUMENTS && method.has(flag::STATIC) && method.has(flag::PUBLIC);
        let modern = matches!(method.descriptor, WITH_ARGUMENTS | "()V") && !method.has(flag::PRIVATE);
        method.name == "main" && (classic || modern && self.jdk.version() >= INSTANCE_MAIN_RELEASE)
    }

    fn only_main_class(&self) -> Result<String, Error> {
        let _entered = self.enter_arena();
        let has_main = |class: &&ClassDef| class.methods.iter().any(|each| self.is_main(each));
        let mut candidates: Vec<String> =
            self.printed_classes().filter(has_main).map(|it| it.name.to_owned()).collect();
        for name in self.class_path().input_classes()? {
            // A jar may hold classes that are misplaced or too new; they matter only if they are used.
            let def = self.class_path().class(&name)?.map(|found| ClassDef::read(arena::keep(found.bytes)));
            match def {
                Some(Ok(def)) if def.name == name && has_main(&&def) => candidates.push(name),
                Some(Err(_)) => drop(self.read_application_class(&name).map_err(|error| error.into_error(&name))?),
                _ => {}
            }
        }
        match candidates.len() {
            0 if let Some(file) = self.class_path().first_input()
                && self.input_classes()?.is_empty() =>
            {
                Err(Error::File { file, cause: "it holds no classes".to_owned() })
            }
            0 => Err(Error::NoMainClass),
            1 => Ok(candidates.remove(0)),
            _ => Err(Error::SeveralMainClasses { candidates: candidates.iter().map(|name| dotted(name)).collect() }),
        }
    }
}
