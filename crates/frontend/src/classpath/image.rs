//! The JDK's `lib/modules` file.
//!
//! jimage-rs trusts every offset in the file and panics on a bad one, so each entry is checked before it is read. Checking them
//! all would take a tenth of a short check.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bogorvm_base::wording::dotted;
use jimage_rs::JImage;

use super::{ClassPathError, MAX_FILE_BYTES};

pub struct Image {
    path: PathBuf,
    image: JImage,
    /// By module.
    paths: OnceLock<BTreeMap<String, Vec<String>>>,
}

impl Image {
    pub fn open(path: &Path) -> Result<Self, ClassPathError> {
        let image = Self {
            path: path.to_owned(),
            image: JImage::open(path).map_err(|cause| bad(path, cause))?,
            paths: OnceLock::new(),
        };
        image.index()?;
        Ok(image)
    }

    pub fn read(&self, module: &str, path: &str) -> Result<Option<Cow<'_, [u8]>>, ClassPathError> {
        let name = format!("/{module}/{path}");
        self.index()?.check_entry(&name).ok_or_else(|| self.damaged())?;
        self.image.find_resource(&name).map_err(|cause| bad(&self.path, cause))
    }

    /// The modules that have a folder for this package, be it only the parent of their own packages.
    pub fn modules_with(&self, package: &str) -> Result<Vec<&str>, ClassPathError> {
        let Some(listing) = self.read("packages", &dotted(package))? else { return Ok(Vec::new()) };
        let index = self.index()?;
        // Each record is a word of flags, then the module's name.
        let name = |record: &[u8]| index.string(index.order.number(&record[4..]));
        listing.chunks_exact(8).map(|record| name(record).ok_or_else(|| self.damaged())).collect()
    }

    /// Every module's name, sorted.
    pub fn modules(&self) -> Result<Vec<String>, ClassPathError> {
        let index = self.index()?;
        let offsets: BTreeSet<u64> = index.locations().flatten().map(|location| location[MODULE]).collect();
        let names: BTreeSet<&str> = offsets.into_iter().filter_map(|offset| index.string(offset)).collect();
        Ok(names.into_iter().filter(|name| !matches!(*name, "" | "modules" | "packages")).map(String::from).collect())
    }

    /// The path of everything in a module. The first call scans the whole image.
    pub fn paths(&self, module: &str) -> Result<&[String], ClassPathError> {
        if self.paths.get().is_none() {
            self.index()?.check_all().ok_or_else(|| self.damaged())?;
            let mut paths = BTreeMap::<String, Vec<String>>::new();
            for name in self.image.resource_names().map_err(|cause| bad(&self.path, cause))? {
                let (module, path) = name.get_full_name();
                paths.entry(module).or_default().push(path);
            }
            _ = self.paths.set(paths);
        }
        Ok(self.paths.get().and_then(|paths| paths.get(module)).map_or(&[], Vec::as_slice))
    }

    fn index(&self) -> Result<Index<'_>, ClassPathError> {
        Index::split(self.image.raw().as_slice()).ok_or_else(|| self.damaged())
    }

    fn damaged(&self) -> ClassPathError {
        bad(&self.path, "the file is truncated or damaged")
    }
}

fn bad(path: &Path, cause: impl Display) -> ClassPathError {
    ClassPathError::BadImage { path: path.to_owned(), cause: cause.to_string() }
}

/// A location's attributes, by kind. `MODULE` to `EXTENSION` are offsets of strings.
type Location = [u64; 9];
const MODULE: usize = 1;
const EXTENSION: usize = 4;
const OFFSET: usize = 5;
const COMPRESSED_SIZE: usize = 6;
const SIZE: usize = 7;

/// The sections of an image.
pub struct Index<'a> {
    order: ByteOrder,
    redirects: &'a [u8],
    pub offsets: &'a [u8],
    locations: &'a [u8],
    strings: &'a [u8],
    data: &'a [u8],
}

impl<'a> Index<'a> {
    pub fn split(file: &'a [u8]) -> Option<Self> {
        let (header, mut rest) = file.split_at_checked(28)?;
        let order = if header[0] == 0xCA { ByteOrder::Big } else { ByteOrder::Little };
        let [slots, locations, strings] = [16, 20, 24].map(|at| order.number(&header[at..at + 4]));
        let mut take = |length: u64| rest.split_off(..usize::try_from(length).ok()?);
        let (redirects, offsets) = (take(slots * 4)?, take(slots * 4)?);
        let (locations, strings) = (take(locations)?, take(strings)?);
        (1..=i32::MAX as u64).contains(&slots).then_some(Self {
            order,
            redirects,
            offsets,
            locations,
            strings,
            data: rest,
        })
    }

    /// `None` if anything that a look-up of this name comes across points outside its section.
    fn check_entry(&self, name: &str) -> Option<()> {
        const PRIME: u32 = 0x0100_0193;
        let slot = |seed: u32| {
            let hash = name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(PRIME) ^ u32::from(byte));
            (hash & 0x7FFF_FFFF) as usize % (self.offsets.len() / 4)
        };
        // A negative redirect is the complement of a slot; the others are hash seeds.
        let slot = match self.order.number(&self.redirects[4 * slot(PRIME)..][..4]) as i32 {
            0 => return Some(()),
            redirect @ ..0 => !redirect as usize,
            seed => slot(seed as u32),
        };
        self.check_location(&self.location(self.offsets.chunks_exact(4).nth(slot)?)?)
    }

    fn check_all(&self) -> Option<()> {
        self.locations().try_for_each(|location| self.check_location(&location?))
    }

    fn check_location(&self, location: &Location) -> Option<()> {
        let is_string = |offset: u64| offset < self.strings.len() as u64;
        location[MODULE..=EXTENSION].iter().all(|&offset| is_string(offset)).then_some(())?;
        let content = self.data.get(usize::try_from(location[OFFSET]).ok()?..)?;
        if location[COMPRESSED_SIZE] == 0 {
            return (location[SIZE] <= content.len() as u64).then_some(());
        }
        let (header, payload) =
            content.get(..usize::try_from(location[COMPRESSED_SIZE]).ok()?)?.split_at_checked(29)?;
        let [packed, unpacked, method] = [4..12, 12..20, 20..24].map(|field| self.order.number(&header[field]));
        let has_magic = self.order.number(&header[..4]) == 0xCAFE_FAFA;
        (has_magic && packed <= payload.len() as u64 && unpacked <= MAX_FILE_BYTES && is_string(method)).then_some(())
    }

    fn locations(&self) -> impl Iterator<Item = Option<Location>> {
        self.offsets.chunks_exact(4).map(|offset| self.location(offset))
    }

    fn location(&self, offset: &[u8]) -> Option<Location> {
        let mut rest = self.locations.get(self.order.number(offset) as usize..)?;
        let mut location = Location::default();
        loop {
            let tag = usize::from(*rest.split_off_first()?);
            if tag >> 3 == 0 {
                return Some(location);
            }
            *location.get_mut(tag >> 3)? = ByteOrder::Big.number(rest.split_off(..=tag & 7)?);
        }
    }

    fn string(&self, offset: u64) -> Option<&'a str> {
        CStr::from_bytes_until_nul(self.strings.get(offset as usize..)?).ok()?.to_str().ok()
    }
}

#[derive(Clone, Copy)]
enum ByteOrder {
    Big,
    Little,
}

impl ByteOrder {
    fn number(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        match self {
            Self::Big => bytes.iter().fold(0, push),
            Self::Little => bytes.iter().rev().fold(0, push),
        }
    }
}
