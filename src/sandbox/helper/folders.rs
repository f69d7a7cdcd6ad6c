//! The files around a run without namespaces: real folders, which Landlock guards if it is in use.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};
use rustix::fs::{Mode, OFlags};

use super::mounts::{MACHINE_FACTS, make_parents};
use super::scratch;
use crate::sandbox::failure::{Doing, Failure};
use crate::sandbox::protocol::Stage;
use crate::sandbox::view::{Entry, View};

/// Everything up to this version is used where the kernel has it.
const NEWEST: ABI = ABI::V6;
/// Before this version, no file can be moved between folders, which compilers do.
const OLDEST: ABI = ABI::V2;

pub struct Folders {
    home: PathBuf,
    made: u64,
    /// What Landlock allows every run. `None` with limits alone.
    allowed: Option<Vec<(PathBuf, BitFlags<AccessFs>)>>,
}

impl Folders {
    pub fn new(home: &Path, with_landlock: bool) -> Result<Self, Failure> {
        if with_landlock {
            let missing = "this kernel lacks it, has it turned off, or has only its first version";
            empty_ruleset().map_err(|_| Failure::new("use Landlock", missing))?;
        }
        Ok(Self { home: home.to_owned(), made: 0, allowed: with_landlock.then(Vec::new) })
    }

    pub fn show(&mut self, view: &View) {
        let Some(allowed) = &mut self.allowed else { return };
        let with = |kind| view.entries().filter(move |(_, entry)| **entry == kind);
        let masked: Vec<_> = with(Entry::Masked).map(|(path, _)| path).collect();
        for (path, _) in with(Entry::Shown) {
            allow_around(path, &masked, allowed);
        }
        allowed.extend(MACHINE_FACTS.map(|path| (path.into(), AccessFs::ReadFile.into())));
        allowed.push(("/dev/null".into(), AccessFs::WriteFile | AccessFs::Truncate));
    }

    /// Makes an empty scratch folder in place of the last one, and the ruleset for runs in it.
    pub fn prepare(&mut self, stage: &Stage) -> Result<(PathBuf, Option<OwnedFd>), Failure> {
        scratch::remove(&self.home.join(self.made.to_string()));
        // A new name, so that nothing reaches the next run even if that removal failed.
        self.made += 1;
        let folder = self.home.join(self.made.to_string());
        fs::create_dir(&folder).doing_to("make the scratch folder", &folder)?;
        for (name, path) in &stage.lent {
            let link = folder.join(name);
            make_parents(&link)
                .and_then(|()| std::os::unix::fs::symlink(path, &link))
                .doing_to("link to", path.as_ref())?;
        }
        let Some(allowed) = &self.allowed else { return Ok((folder, None)) };
        let own = stage.lent.iter().map(|(_, path)| path).chain(&stage.program_folder);
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
        let rules = (allowed.iter().map(|(path, access)| (path.as_path(), *access)))
            .chain(own.map(|path| (Path::new(path), AccessFs::from_read(NEWEST))))
            .chain([(folder.as_path(), AccessFs::from_all(NEWEST) & !devices)]);
        let ruleset = ruleset(rules).doing("make the Landlock rules")?;
        Ok((folder, Some(ruleset)))
    }
}

/// Landlock cannot take back part of what it allows. So a folder that holds a masked one can only
/// be listed, and its other entries are allowed one by one.
fn allow_around(path: &Path, masked: &[&Path], allowed: &mut Vec<(PathBuf, BitFlags<AccessFs>)>) {
    if !masked.iter().any(|masked| masked.starts_with(path)) {
        allowed.push((path.to_owned(), AccessFs::from_read(NEWEST)));
    } else if !masked.contains(&path) {
        allowed.push((path.to_owned(), AccessFs::ReadDir.into()));
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        for entry in entries.map(|entry| entry.path()).filter(|entry| !entry.is_symlink()) {
            allow_around(&entry, masked, allowed);
        }
    }
}

fn empty_ruleset() -> Result<RulesetCreated, landlock::RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?
        .create()
}

fn ruleset<'a>(rules: impl Iterator<Item = (&'a Path, BitFlags<AccessFs>)>) -> io::Result<OwnedFd> {
    let mut ruleset = empty_ruleset().map_err(io::Error::other)?;
    for (path, access) in rules {
        let file = match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Err(rustix::io::Errno::NOENT) => continue,
            file => file?,
        };
        ruleset = ruleset.add_rule(PathBeneath::new(file, access)).map_err(io::Error::other)?;
    }
    Option::from(ruleset).ok_or_else(|| io::ErrorKind::Unsupported.into())
}
