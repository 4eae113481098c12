use crate::vm::Native;

pub fn find(_: &str, _: &str, _: &str) -> Option<Native> {
    None
}
