//! The files that `-o` names.

use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;

use super::failure::Failure;
use crate::tools::persist::draft::{Draft, resolve};

/// The file that `-o` names. It takes the place of an older one only once it is whole.
pub(super) struct Destination<'a> {
    path: &'a Path,
    /// Its extension, in lower case.
    pub format: &'static str,
    pub file: Draft,
}

impl<'a> Destination<'a> {
    /// Fails at once if the file could not be written, or would overwrite the input.
    pub fn create(
        path: &'a Path,
        formats: &[&'static str],
        input: Option<&Path>,
    ) -> Result<Self, Failure> {
        let format = formats.iter().find(|format| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format))
        });
        let format = format.ok_or_else(|| {
            Failure::at(path.display(), format!("the name must end in .{}", formats.join(", .")))
        })?;
        spare_input(path, input)?;
        let file = Draft::new(path).map_err(|error| Failure::at(path.display(), error))?;
        Ok(Self { path, format, file })
    }

    pub fn fail(&self, error: io::Error) -> Failure {
        Failure::at(self.path.display(), error)
    }

    /// Adds `text`, and puts the file in place.
    pub fn finish(mut self, text: &str) -> Result<(), Failure> {
        self.file.write_all(text.as_bytes()).map_err(|error| self.fail(error))?;
        self.file.replace().map(drop).map_err(|error| Failure::at(self.path.display(), error))
    }
}

/// Whether these are two names of one regular file, which need not exist yet.
pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    let place = |path| {
        let target = resolve(path);
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    };
    if one.exists() {
        one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
    } else {
        place(one).is_some_and(|one| Some(one) == place(other))
    }
}

/// Fails if writing `output` would destroy the input, which may be redirected from it.
pub(super) fn spare_input(output: &Path, input: Option<&Path>) -> Result<(), Failure> {
    let is_stdin = || Some(Handle::stdin().ok()? == Handle::from_path(output).ok()?);
    let is_input = match input.filter(|path| *path != "-") {
        Some(input) => is_same_file(output, input),
        None => output.is_file() && is_stdin() == Some(true),
    };
    if is_input {
        return Err(Failure::at(
            output.display(),
            "this is the input; choose another name to write to",
        ));
    }
    Ok(())
}
