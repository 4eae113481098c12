use bogorvm_frontend::classpath::jar::*;
use bogorvm_frontend::classpath::manifest::MANIFEST;

use super::fixtures::{error_of, zip};

fn read_with_stated_size(size: u32) -> String {
    let mut bytes = zip(&[("A.class", &[0; 10_000])]);
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    for at in [22, directory + 24] {
        bytes[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    error_of(Jar::from_bytes("a.jar".into(), bytes).unwrap().read("A.class"))
}

#[test]
fn refuses_an_entry_over_the_limit_before_inflating_it() {
    assert!(read_with_stated_size(1 << 30).contains("a.jar!/A.class holds 1073741824 bytes, over the limit of 256"));
}

#[test]
fn refuses_an_entry_that_lies_about_its_size() {
    for size in [10, 20_000] {
        assert!(read_with_stated_size(size).contains("a.jar!/A.class cannot be unpacked"));
    }
}

#[test]
fn keeps_no_index_until_it_is_searched() {
    let jar = Jar::from_bytes("a.jar".into(), zip(&[("A.class", b"a"), (MANIFEST, b"m")])).unwrap();
    assert_eq!(jar.read(MANIFEST).unwrap().unwrap(), b"m");
    assert!(!jar.has_folder("BOOT-INF/classes/") && jar.index.get().is_none());
    assert_eq!(jar.read("A.class").unwrap().unwrap(), b"a");
}

#[test]
fn damage_never_changes_what_is_read() {
    let whole = zip(&[("A.class", b"the bytes of a class")]);
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 0xFF;
        for damaged in [flipped, whole[..at].to_vec()] {
            match Jar::from_bytes("a.jar".into(), damaged).and_then(|jar| jar.read("A.class")) {
                Ok(found) => assert!(found.is_none_or(|bytes| bytes == b"the bytes of a class"), "at {at}"),
                Err(error) => assert!(error.to_string().contains("a.jar"), "at {at}: {error}"),
            }
        }
    }
}
