//! The classes of the inputs, which class files or printed BIR hold.

use std::path::PathBuf;

use bogorvm_base::Error;
use bogorvm_bir::syntax::Source;

use super::load::{RUNTIME_PACKAGE, damaged};
use super::{Linker, Origin};
use crate::classfile::{self, ClassDef};

pub struct Printed {
    class: ClassDef,
    file: PathBuf,
    /// Of the whole file.
    hash: u64,
}

impl Linker {
    /// Adds the classes of a printed translation. Those of the JDK still come from the JDK.
    pub fn add_printed(&mut self, source: &Source) -> Result<(), Error> {
        let (path, hash) = (&source.path, source.hash);
        for class in crate::bir::read::classes(source)? {
            let is_ours = class.name.starts_with(RUNTIME_PACKAGE) || self.embedded.api_class(class.name).is_some();
            let host = class.name.split_once("$$").map_or(class.name, |(host, _)| host);
            if !is_ours && self.jdk.class(host)?.is_none() {
                self.refuse_too_new(&class)?;
                classfile::check_declarations(&class)
                    .map_err(|cause| damaged(class.name, &path.display().to_string(), cause))?;
                self.printed.insert(class.name, Printed { class: class.clone(), file: path.to_owned(), hash });
                self.offer(class, Origin::Application);
            }
        }
        Ok(())
    }

    pub fn input_classes(&self) -> Result<Vec<String>, Error> {
        let printed = self.printed_classes().filter(|class| class.version != 0).map(|class| class.name.to_owned());
        Ok(printed.chain(self.class_path().input_classes()?).collect())
    }

    pub(super) fn printed_classes(&self) -> impl Iterator<Item = &ClassDef> {
        self.printed.values().map(|printed| &printed.class)
    }

    /// Of the file that holds an application class. None if the class is gone.
    pub fn hash_of(&self, name: &str) -> Option<u64> {
        let found = || self.class_path().class(name).ok()?.map(|found| xxhash_rust::xxh3::xxh3_64(&found.bytes));
        self.printed.get(name).map(|printed| printed.hash).or_else(found)
    }

    /// For an error: the file that holds a class, or the class that it was made for.
    pub(super) fn file_of(&self, name: &str) -> String {
        let hosts = [name].into_iter().chain(name.rmatch_indices("$$").map(|(end, _)| &name[..end]));
        let file = |class: &str| match self.printed.get(class) {
            Some(printed) => Some(printed.file.display().to_string()),
            None if self.jdk.module_of(class).is_some() => None,
            None => self.class_path().class(class).ok()?.map(|found| found.origin),
        };
        hosts.filter_map(file).next().unwrap_or_else(|| self.jdk.home().join("lib/modules").display().to_string())
    }
}
