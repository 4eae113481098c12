//! Checks a model's `extension` block against what the implementation says it has.

use super::*;
use crate::model::extension::Operation;
use crate::model::types::Typedef;
use crate::syntax::{Member, MemberKind, TypeKind};

pub struct Declared<'a> {
    block: &'a syntax::Extension,
    /// None after an error.
    implementation: Option<Arc<dyn Extension>>,
    pub operations: Vec<Signature<'a>>,
}

#[derive(Clone)]
pub struct Signature<'a> {
    pub member: &'a Member,
    pub formals: Vec<TypeId>,
    pub result: Option<TypeId>,
    /// None after an error.
    pub run: Option<Operation>,
}

impl<'a> Compiler<'a> {
    pub(super) fn declare_extension(
        &mut self,
        block: &'a syntax::Extension,
        available: &[Arc<dyn Extension>],
    ) -> usize {
        // Bogor's models name a Java class, such as `bogor.ext.SetModule`.
        let last = block.implementation.text.rsplit('.').next().unwrap_or_default();
        let names = [Some(block.implementation.text.as_str()), Some(last), last.strip_suffix("Module")];
        let implementation =
            names.into_iter().find_map(|name| available.iter().rfind(|it| Some(it.name()) == name)).cloned();
        if implementation.is_none() {
            let known = available.iter().map(|each| each.name()).collect::<Vec<_>>().join(", ");
            self.error(block.implementation.span, format!("no extension is called `{last}`; there are {known}"));
        }
        self.refuse_repeats(block.members.iter().map(|member| &member.name));
        for member in
            block.members.iter().filter(|it| matches!(it.kind, MemberKind::ReferenceType | MemberKind::ValueType))
        {
            self.code.types.typedefs.push(Typedef {
                extension: self.extensions.len(),
                qualifier: block.name.text.clone(),
                name: member.name.text.clone(),
                is_reference: member.kind == MemberKind::ReferenceType,
                arity: member.type_variables.len(),
            });
        }
        self.code.extensions.extend(implementation.clone());
        self.extensions.push(Declared { block, implementation, operations: Vec::new() });
        self.extensions.len() - 1
    }

    pub(super) fn extension_named(&mut self, name: &Name) -> Option<usize> {
        let Some(Item::Extension(index)) = self.item(name) else {
            self.misnamed(name, "an extension");
            return None;
        };
        Some(index)
    }

    pub(super) fn typedef(&mut self, qualifier: &Name, name: &Name) -> Option<usize> {
        let extension = self.extension_named(qualifier)?;
        let found = self.code.types.typedefs.iter().position(|it| it.extension == extension && it.name == name.text);
        if found.is_none() {
            self.error(name.span, format!("the block of `{qualifier}` declares no type `{name}`"));
        }
        found
    }

    pub(super) fn define_extension(&mut self, index: usize) {
        let Declared { block, implementation, .. } = &self.extensions[index];
        let (block, implementation) = (*block, implementation.clone());
        let offered = implementation.as_ref().and_then(|it| self.members_of(&**it, block).map(|members| (it, members)));
        for member in &block.members {
            let (name, errors) = (&member.name, self.errors.len());
            self.refuse_repeats(&member.type_variables);
            self.scope.type_variables = &member.type_variables;
            let formals = member.formals.iter().map(|formal| self.ty(&formal.ty)).collect();
            let result = if let MemberKind::Expression(ty) = &member.kind { Some(self.ty(ty)) } else { None };
            self.scope.type_variables = &[];
            let is_operation = result.is_some() || member.kind == MemberKind::Action;
            let run = implementation.as_ref().and_then(|implementation| implementation.operation(&name.text));
            if let Some((implementation, members)) = offered.as_ref().filter(|_| errors == self.errors.len()) {
                let owner = implementation.name();
                match members.iter().find(|each| each.name.text == name.text) {
                    None => self.unknown(
                        name,
                        format!("`{owner}` has no member `{name}`"),
                        members.iter().map(|it| &*it.name.text),
                    ),
                    Some(offered) if outline(offered, owner) != outline(member, &block.name.text) => {
                        self.error(name.span, format!("`{owner}` has this as `{offered};`"))
                    }
                    Some(_) if is_operation && run.is_none() => {
                        self.error(name.span, format!("`{owner}` lists `{name}`, but has no code for it"))
                    }
                    Some(_) => UNKNOWN,
                };
            }
            self.extensions[index].operations.extend(is_operation.then_some(Signature {
                member,
                formals,
                result,
                run,
            }));
        }
    }

    fn members_of(&mut self, implementation: &dyn Extension, block: &syntax::Extension) -> Option<Vec<Member>> {
        let members = syntax::members(implementation.members()).map_err(|mut errors| {
            let message = format!(
                "the members that `{}` lists do not parse: {}",
                implementation.name(),
                errors.remove(0).message
            );
            self.error(block.implementation.span, message)
        });
        members.ok()
    }
}

/// What two declarations of a member have to share: all but the names of the extension, parameters and type variables.
fn outline(member: &Member, qualifier: &str) -> String {
    fn ty(written: &syntax::Type, member: &Member, qualifier: &str) -> String {
        let list =
            |types: &[syntax::Type]| types.iter().map(|each| ty(each, member, qualifier)).collect::<Vec<_>>().join(",");
        match &*written.kind {
            TypeKind::Extension(owner, name, arguments) => {
                format!("{}.{name}<{}>", if owner.text == qualifier { "" } else { &owner.text }, list(arguments))
            }
            TypeKind::Variable(name) => {
                format!("'{:?}", member.type_variables.iter().position(|each| each.text == name.text))
            }
            TypeKind::Array(element) => ty(element, member, qualifier) + "[]",
            TypeKind::Arrow(parameters, result) => format!("({})->{}", list(parameters), ty(result, member, qualifier)),
            _ => written.to_string(),
        }
    }
    let kind = match &member.kind {
        MemberKind::Expression(result) => ty(result, member, qualifier),
        other => format!("{other:?}"),
    };
    let variables: Vec<_> =
        member.type_variables.iter().map(|variable| operations::constraint(&variable.text)).collect();
    let formals: Vec<_> =
        member.formals.iter().map(|formal| (formal.is_lazy, ty(&formal.ty, member, qualifier))).collect();
    format!("{kind} {variables:?} {formals:?} {}", member.repeats)
}
