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
        let listed = Image::open(&path).and_then(|image| image.paths("java.base").map(drop));
        assert!(error_of(listed).contains("reinstall"), "{length} bytes");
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
    let names = Image::open(&path).unwrap().paths("java.base").unwrap().to_vec();
    let read_all = || {
        let image = Image::open(&path)?;
        names.iter().try_for_each(|name| image.read("java.base", name).map(drop))
    };
    // The three sizes in the header, and a stretch of redirects, of offsets and of locations.
    for (at, length) in [(16, 4), (20, 4), (24, 4), (28, 400), (28 + table, 400), (28 + 2 * table + 400, 4000)] {
        overwrite(at, &vec![0x88; length]);
        assert!(error_of(read_all()).contains("damaged"), "at {at}");
        overwrite(at, &original[at..at + length]);
    }
    assert!(read_all().is_ok());
}
