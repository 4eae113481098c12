//! Gathers classes into one BIR system, for printing.

use std::collections::{BTreeSet, VecDeque};

use bogorvm_base::Error;
use bogorvm_base::wording::dotted;
use bumpalo::Bump;

use super::{Class, Field, LinkError, Linker, Method, Origin};
use crate::bir::{Dispatch, Function, Literal, Record, System, Table, Work};
use crate::classfile::{Member, flag};
use crate::translate::THROWABLE;

impl Linker {
    /// The BIR of the named classes, and of the classes made for their call sites. `left_out` gets the error of each that
    /// lacks a supertype.
    pub fn listing<'a>(
        &'static self,
        name: String,
        classes: Vec<String>,
        arena: &'a Bump,
        left_out: &mut Vec<Error>,
    ) -> Result<System<'a>, Error> {
        let mut system =
            System { name, records: Vec::new(), globals: Vec::new(), tables: Vec::new(), functions: Vec::new() };
        let (mut waiting, mut listed, mut seen) = (VecDeque::from(classes), Vec::new(), BTreeSet::new());
        while let Some(name) = waiting.pop_front() {
            // All that load one computed constant share its class.
            if !seen.insert(name.clone()) {
                continue;
            } else if let Err(LinkError::MissingClass(missing)) = self.class(&name)
                && missing != name
            {
                left_out.push(Error::MissingClass { class: dotted(&missing), needed_by: Some(dotted(&name)) });
                continue;
            }
            let class = self.named_class(&name)?;
            let fields =
                |is_static| class.fields().iter().filter(move |field| field.def.has(flag::STATIC) == is_static);
            system.records.push(Record {
                name: class.name,
                parents: class.parent.iter().chain(&class.interfaces).map(|parent| parent.name).collect(),
                throwable: class.extends(THROWABLE),
                fields: fields(false).map(|field| field.member()).collect(),
                class: &class.def,
            });
            let initial = |field: &Field| field.def.constant_value().ok().flatten().and_then(Literal::of);
            system.globals.extend(fields(true).map(|field| (field.member(), initial(field))));
            for method in class.methods() {
                // Types are checked in lowering. A class that it misses does not keep the method from being listed.
                if class.origin == Origin::Application
                    && let Err(LinkError::Input(error)) = self.target(method)
                    && matches!(*error, Error::MalformedMethod { .. })
                {
                    return Err(*error);
                }
                if let Some((function, made)) =
                    self.translate(method, arena).map_err(|cause| self.malformed(method, cause))?
                {
                    system.functions.push(function);
                    waiting.extend(made.into_iter().map(str::to_owned));
                }
            }
            listed.push(class);
        }
        let called: BTreeSet<Member> = system.functions.iter().flat_map(virtual_calls).collect();
        system.tables = called.into_iter().filter_map(|name| self.table(name, &listed)).collect();
        Ok(system)
    }

    /// The function that a method is translated to.
    pub fn bir_of(&self, method: &Method) -> Option<String> {
        self.translate(method, &Bump::new()).ok()?.map(|(function, _)| function.to_string())
    }

    /// The rows of a virtual table for the listed classes; none if only the library's classes have rows.
    fn table(&'static self, name: Member, listed: &[&'static Class]) -> Option<Table> {
        let owner = self.class(name.class).ok()?;
        let named = owner.resolve_method(name.name, name.descriptor)?;
        let receivers =
            listed.iter().filter(|class| class.def.flags & flag::ABSTRACT == 0 && class.is_subtype_of(owner));
        let rows: Vec<_> =
            receivers.filter_map(|class| Some((class.name, class.select(named).ok()?.member()))).collect();
        (!rows.is_empty()).then_some(Table { name, rows })
    }
}

fn virtual_calls(function: &Function) -> impl Iterator<Item = Member> {
    function.locations.iter().flat_map(|location| location.steps).filter_map(|step| match step.work {
        Work::Invoke(Dispatch::Virtual, method) => Some(method),
        _ => None,
    })
}
