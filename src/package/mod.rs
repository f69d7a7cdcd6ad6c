//! Other judges' problem packages: used in place, imported and exported.

mod archive;
mod export;
mod import;
mod kattis;
mod new_folder;
mod source;
mod time_limit;
mod validation_data;

use std::path::Path;

pub use export::{export_path, export_to_kattis};
pub use import::import;
use source::{Format, Source};
pub use time_limit::infer_time_limit;
pub use validation_data::check_validation_data;

use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::problem::Problem;
use crate::text::shown_path;
use crate::workspace::Workspace;

/// The problem at `path`, if that is a package.
pub fn read(workspace: &Workspace, path: &Path) -> Result<Option<Problem>> {
    if path.join("problem.toml").symlink_metadata().is_ok() {
        return Ok(None);
    }
    match Source::open(path)? {
        None => Ok(None),
        Some(source) if source.format == Format::Kattis => {
            kattis::read(workspace, source).map(Some)
        }
        Some(_) => Err(Diagnostic::new(format!("{} is a Polygon package", shown_path(path)))
            .help("turn it into a problem with `judge import`".to_owned())
            .into()),
    }
}
