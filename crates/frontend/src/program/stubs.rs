//! The embedded classes of `jdk-stubs/`, and how a patch is merged into the JDK class that it names.

use crate::arena;
use crate::classfile::{Body, ClassDef, Malformed, MemberDef, flag};

/// The checker's own classes, each list sorted by name.
#[derive(Clone, Copy)]
pub struct Embedded {
    pub stubs: &'static [(&'static str, &'static [u8])],
    pub api: &'static [(&'static str, &'static [u8])],
}

impl Embedded {
    pub(super) fn stub(self, name: &str) -> Option<&'static [u8]> {
        self.stubs.binary_search_by_key(&name, |(name, _)| name).ok().map(|index| self.stubs[index].1)
    }

    /// The checker always runs its own copy, whichever the class path holds.
    pub(super) fn api_class(self, name: &str) -> Option<&'static [u8]> {
        self.api.iter().find(|(each, _)| *each == name).map(|(_, bytes)| *bytes)
    }
}

pub fn patch(target: &mut ClassDef, embedded: Embedded, release: u32) -> Result<(), Malformed> {
    let Some(bytes) = embedded.stub(&format!("patch/{}", target.name)) else { return Ok(()) };
    let patch = ClassDef::read(bytes)?;
    let injected = |member: MemberDef| MemberDef { flags: member.flags | flag::INJECTED, ..member };
    target.fields.extend(patch.fields.into_iter().filter(|field| field.name.starts_with('$')).map(injected));
    for declared in &patch.methods {
        let Some(name) = declared.name.strip_suffix("$original") else { continue };
        let original = target.methods.iter().find(|each| each.name == name && each.descriptor == declared.descriptor);
        let copy = original.map(|it| MemberDef { name: declared.name, flags: it.flags | flag::FINAL, ..*it });
        target.methods.extend(copy.map(injected));
    }
    for mut method in patch.methods {
        let Some(name) = name_in_release(method.name, release) else { continue };
        method.name = name;
        if let Some(name) = name.strip_suffix("$model") {
            // It goes after the JDK's method, which is therefore the one that lookups find.
            let exists = target.methods.iter().any(|each| each.name == name && each.descriptor == method.descriptor);
            target.methods.extend(exists.then(|| injected(MemberDef { name, ..method })));
            continue;
        }
        // Native methods only declare what the JDK has, and javac adds a constructor unasked.
        if method.has(flag::NATIVE | flag::ABSTRACT) || method.name == "<init>" && !method.has(flag::FINAL) {
            continue;
        }
        match target.methods.iter_mut().find(|each| each.name == method.name && each.descriptor == method.descriptor) {
            Some(original) => {
                original.flags =
                    original.flags & !(flag::NATIVE | flag::SYNCHRONIZED) | method.flags & flag::SYNCHRONIZED;
                original.body = Body::Patched(arena::keep(method.attributes));
            }
            None => target.methods.push(injected(method)),
        }
    }
    Ok(())
}

/// `name$before21` and `name$since21` are `name` in some releases, and absent from the others.
fn name_in_release(name: &'static str, release: u32) -> Option<&'static str> {
    let bound = |word| name.split_once(word).and_then(|(name, bound)| Some((name, bound.parse::<u32>().ok()?)));
    match (bound("$before"), bound("$since")) {
        (Some((name, bound)), _) => (release < bound).then_some(name),
        (_, Some((name, bound))) => (release >= bound).then_some(name),
        _ => Some(name),
    }
}
