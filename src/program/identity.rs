//! What peers and checkpoints compare of a program.

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use bogorvm_cluster::Identity;

use crate::{Options, Program};

impl Program {
    /// Adds its code and its JDK. This reads every class. Resources are compared once they are looked for.
    pub(crate) fn identify(&self, identity: &mut Identity) -> Result<(), Error> {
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
