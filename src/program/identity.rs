//! What peers and checkpoints compare of a program.

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use bogorvm_cluster::Identity;
use bogorvm_frontend::classpath::CopiedFolders;

use crate::{Options, Program};

impl Program {
    /// Adds its code, its JDK and the folders that its checks copy in. This reads every class. Resources are compared once
    /// they are looked for.
    pub(crate) fn identify<'a>(
        &self,
        checks: impl Iterator<Item = &'a Options>,
        identity: &mut Identity,
    ) -> Result<(), Error> {
        let mut copies: Vec<_> = checks.map(|options| &options.copied_folders).collect();
        copies.dedup();
        for (number, folders) in (1..).zip(copies) {
            if let Some(hash) = CopiedFolders::new(folders).digest()? {
                let which = if number == 1 { String::new() } else { format!(" ({number})") };
                identity.set_hash(format!("the content of --copy-in{which}"), hash);
            }
        }
        identity.set("the JDK", self.linker.jdk.build().to_owned());
        for class in self.linker.input_classes()? {
            identity.set_hash(format!("class {}", dotted(&class)), self.linker.hash_of(&class).unwrap_or(0));
        }
        for (number, hash) in (1..).zip(self.linker.class_path().digests_of_libraries()?) {
            identity.set_hash(format!("library {number} of the class path"), hash);
        }
        Ok(())
    }

    pub(crate) fn main_class(&self, options: &Options) -> Result<String, Error> {
        Ok(self.main_entry(options)?.class.java_name())
    }
}
