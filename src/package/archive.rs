//! Unpacks a stranger's zip archive: inside one folder, and within bounds.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files::{self, is_litter};
use crate::problem::MOST_CASES;
use crate::text::{printable, relative_path, shown_path};
use crate::units::ByteSize;

const MOST_ENTRIES: usize = 4 * MOST_CASES;
const MOST_BYTES: ByteSize = ByteSize::from_mib(16 << 10);
/// Any archive may grow to this, since test data can be very repetitive.
const FREE_BYTES: ByteSize = ByteSize::from_mib(256);
/// Beyond that, it may grow to this many times its own size.
const MOST_GROWTH: u64 = 200;
/// How many times over links may repeat the data, as subtasks that share cases do.
const MOST_REPEATS: u64 = 8;
const DEEPEST: usize = 64;
const LONGEST_LINK: u64 = 4096;

pub fn has_its_extension(path: &Path) -> bool {
    ["zip", "kpp"].contains(&&*files::extension(path))
}

/// `target` is an empty folder with no link in its path.
pub fn unpack(archive: &Path, target: &Path) -> Result<()> {
    let (file, metadata) = files::open_plain(archive, MOST_BYTES)
        .map_err(|error| Error::unreadable(archive, error))?;
    let room = (FREE_BYTES.bytes() + MOST_GROWTH * metadata.len()).min(MOST_BYTES.bytes());
    let unpacked = unpack_entries(file, target, room)
        .and_then(|()| check_links(target, (MOST_REPEATS * room).min(MOST_BYTES.bytes())));
    unpacked.map_err(|cause| {
        let cause = printable(cause.to_string());
        Diagnostic::new(format!("cannot unpack {}: {cause}", shown_path(archive))).into()
    })
}

fn unpack_entries(file: File, target: &Path, room: u64) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    let mut declared = 0u64;
    for index in 0..archive.len() {
        declared = declared.saturating_add(archive.by_index_raw(index)?.size());
    }
    if archive.len() > MOST_ENTRIES || declared > room {
        return Err(too_large(room));
    }
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name()?.replace('\\', "/");
        let about = |error: io::Error| io::Error::other(format!("`{name}`: {error}"));
        let path = target.join(inner_path(&name).map_err(about)?);
        if name.ends_with('/') {
            fs::create_dir_all(&path).map_err(about)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(target)).map_err(about)?;
        if entry.is_symlink() {
            links.push((io::read_to_string(entry.take(LONGEST_LINK)).map_err(about)?, path, name));
        } else {
            let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or_default());
            write_file(&mut entry, size, mode, &path).map_err(about)?;
        }
    }
    // Links come last, when every folder is made, so that nothing is written through one.
    links.into_iter().try_for_each(|(leads_to, path, name)| {
        symlink(leads_to, path).map_err(|error| io::Error::other(format!("`{name}`: {error}")))
    })
}

fn inner_path(name: &str) -> io::Result<PathBuf> {
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    if name.starts_with('/') || parts.contains(&"..") {
        return Err(io::Error::other("it would lie outside the package"));
    }
    if parts.len() > DEEPEST {
        return Err(io::Error::other("it lies too deep"));
    }
    Ok(parts.into_iter().collect())
}

fn write_file(entry: &mut dyn Read, declared: u64, mode: u32, path: &Path) -> io::Result<()> {
    let mode = if mode & 0o100 == 0 { 0o644 } else { 0o755 };
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    if io::copy(&mut entry.take(declared + 1), &mut file)? > declared {
        return Err(io::Error::other("it is larger than the archive says"));
    }
    Ok(())
}

fn too_large(room: u64) -> io::Error {
    io::Error::other(format!(
        "it comes to more than {} or {MOST_ENTRIES} files; if you trust it, unpack it yourself",
        ByteSize::from_bytes(room)
    ))
}

/// Fails if a link leads out of `folder`, or round in a circle, or if links blow it up past `room`.
pub fn check_links(folder: &Path, room: u64) -> io::Result<()> {
    let (real, mut size) = (folder.canonicalize()?, 0u64);
    let walk = WalkDir::new(&real).min_depth(1).follow_links(true).into_iter();
    let is_used =
        |entry: &walkdir::DirEntry| entry.path_is_symlink() || !is_litter(entry.file_name());
    for (count, entry) in walk.filter_entry(is_used).enumerate() {
        let faulty = |path: &Path, fault| {
            io::Error::other(format!("`{}` {fault}", relative_path(path, &real)))
        };
        let entry = match entry {
            Ok(entry) => entry,
            // Some editors lock a file with a link that leads nowhere.
            Err(error) if error.path().and_then(Path::file_name).is_some_and(is_litter) => continue,
            Err(error) => {
                return Err(faulty(
                    error.path().unwrap_or(&real),
                    "is a broken link, or cannot be read",
                ));
            }
        };
        if entry.path_is_symlink() && !entry.path().canonicalize()?.starts_with(&real) {
            return Err(faulty(entry.path(), "is a link that leads outside the package"));
        }
        size = size.saturating_add(entry.path().metadata()?.len());
        if size > room || count > MOST_ENTRIES {
            return Err(too_large(room));
        }
    }
    Ok(())
}
