//! Says what a stale read has missed, and what would have kept it from that.

use bogorvm_frontend::classfile::descriptor::Type;

use super::Explainer;
use super::effects::{STALE, number};
use crate::vm::{Effect, Event, Vm};

const FOR_PLAIN: &str = "to order them, have the reader first read a volatile field that the writer sets afterwards, such as the one through \
     which it finds the object, or make the variable itself volatile, or hold one lock for both";
const FOR_MODES: &str = "to order them, let the reader acquire something that the writer releases afterwards; if each thread writes one \
     variable and then reads the other's, all four accesses have to be volatile";
const FOR_UPDATES: &str = "a weak compare-and-set may fail for no reason; retry it in a loop, or use compareAndSet";

impl Explainer {
    /// Gives the few words for the trace, and keeps the whole explanation for the report's notes.
    pub(super) fn reordering(&mut self, vm: &Vm, event: &Event) -> String {
        let Effect::IsReordered { offset, value, own, newest, site, reads, is_plain } = event.effect else {
            self.explain(FOR_UPDATES.to_owned());
            return "fails spuriously".to_owned();
        };
        let variable = self.variable(vm, event.object, offset);
        let [own, newest] =
            [(own, event.references[0]), (newest, event.references[1])].map(|(word, reference)| match value {
                Type::Reference => self.names.value(vm, reference, &variable),
                primitive => number(primitive, word),
            });
        let [thread, other] = [event.thread, event.other].map(|thread| self.names.of(vm, thread));
        let frame = self.frame(vm.linker.place(site));
        let write = format!("the {newest} that {other} wrote at {}", frame.location());
        self.explain(match reads {
            true => format!(
                "{thread} reads `{variable}` and sees {own}, not {write}: nothing orders that write before this read"
            ),
            false => format!(
                "{thread} writes {own} to `{variable}`, but {write} stays: nothing orders that write before this one"
            ),
        });
        self.explain(if is_plain { FOR_PLAIN } else { FOR_MODES }.to_owned());
        if reads {
            format!("{variable} is {own} {STALE}")
        } else {
            format!("{variable}: {own} is lost behind {newest}")
        }
    }

    fn explain(&mut self, sentence: String) {
        if !self.reorderings.contains(&sentence) {
            self.reorderings.push(sentence);
        }
    }
}
