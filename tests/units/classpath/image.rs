use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};

use bogorvm_frontend::classpath::image::*;

use super::fixtures::{error_of, jdk};

#[test]
fn a_truncated_image_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("modules");
    let whole = fs::copy(jdk().home().join("lib/modules"), &path).unwrap();
    let file = File::options().write(true).open(&path).unwrap();
    for length in [whole - 100, whole / 2, 100_000, 28, 27, 3, 0] {
        file.set_len(length).unwrap();
        assert!(error_of(Image::open(&path)).contains("reinstall"), "{length} bytes");
    }
}

#[test]
fn an_index_that_points_outside_the_image_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("modules");
    let original = fs::read(jdk().home().join("lib/modules")).unwrap();
    fs::write(&path, &original).unwrap();
    let table = Index::split(&original).unwrap().offsets.len();
    let mut file = File::options().write(true).open(&path).unwrap();
    let mut overwrite = |at: usize, bytes: &[u8]| {
        file.seek(SeekFrom::Start(at as u64)).unwrap();
        file.write_all(bytes).unwrap();
    };
    // The three sizes in the header, a redirect, an offset, and a stretch of locations.
    for (at, length) in [(16, 4), (20, 4), (24, 4), (28, 4), (28 + table, 4), (28 + 2 * table + 400, 100)] {
        overwrite(at, &vec![0x88; length]);
        assert!(error_of(Image::open(&path)).contains("damaged"), "at {at}");
        overwrite(at, &original[at..at + length]);
    }
    assert!(Image::open(&path).is_ok());
}
