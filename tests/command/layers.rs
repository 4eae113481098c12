//! The crate's modules form no cycle.

use std::path::Path;

use crate::support::ROOT;

/// A module may use only those before it.
const LAYERS: &str = "wording escape spelling signals classfile classpath error host_stack machine limit schedule api bir translate \
    program testing reduction state cluster search options saved junit vm natives report trace debug passes model \
    check cli main lib";

#[test]
fn each_module_uses_only_those_below_it() {
    let (layers, source): (Vec<&str>, _) = (LAYERS.split_whitespace().collect(), Path::new(ROOT).join("src"));
    let mut files = 0;
    for file in walkdir::WalkDir::new(&source).into_iter().map(|it| it.unwrap().into_path()).filter(|it| it.is_file()) {
        let module = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap()).file_stem().unwrap();
        let layer = layers.iter().position(|it| *it == module).unwrap_or_else(|| panic!("{module:?} has no layer"));
        let text = std::fs::read_to_string(&file).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().filter(|_| !file.ends_with("tests.rs"));
        for above in &layers[layer + 1..] {
            assert!(!product.unwrap_or_default().contains(&format!("crate::{above}::")), "{file:?} uses {above}");
        }
        files += 1;
    }
    assert!(files > layers.len());
}
