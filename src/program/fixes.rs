//! `--suggest-fix`: checks the program again with each edit that is proposed for it.

use std::sync::Arc;
use std::time::Duration;

use bogorvm_fix::Edit;
use bogorvm_frontend::program::Translations;
use bogorvm_junit::Test;
use bogorvm_options::{MemoryModel, Options, Request};
use bogorvm_report::Report;

use super::{Program, new_linker};

impl Program {
    /// For the report of a violation in the `main`, or in this test.
    pub(crate) fn suggest_fixes(&self, report: &mut Report, test: Option<&Test>, options: &Options, budget: Duration) {
        let mut classes = self.linker.loaded_classes();
        classes.retain(|class| {
            class.is_own() && !class.hidden && class.definition.is_none() && class.component().is_none()
        });
        classes.sort_by_key(|class| class.name);
        let (translations, mut options) = (Arc::<Translations>::default(), options.clone());
        (options.livelocks, options.memory_model) = (true, Some(MemoryModel::Java));
        // Only a whole search is a proof.
        (options.search, options.delta, options.max_preemptions, options.max_depth) =
            (Default::default(), false, None, None);
        let mut check = |edits: &[Edit], limit| {
            options.time_limit = Some(limit);
            let (edited, mut request) = (self.edited(edits, &translations), Request::new(&options));
            match test {
                Some(test) => edited.check_test(test, &mut request).ok(),
                None => edited.check_main(&mut request).ok(),
            }
        };
        bogorvm_fix::suggest(report, &classes, budget, &mut check);
    }

    fn edited(&self, edits: &[Edit], translations: &Arc<Translations>) -> Program {
        let (mut linker, edits) = (new_linker(self.linker.jdk.clone(), &self.class_path), edits.to_vec());
        linker.translations = Some(translations.clone());
        linker.rewrite = Some(Box::new(move |def| edits.iter().try_for_each(|edit| edit.apply(def))));
        Program::with(linker, &self.inputs)
    }
}
