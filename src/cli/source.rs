//! Where a command reads from.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use super::console::Watched;
use super::failure::Failure;
use crate::tools::persist::draft::scratch_beside;
use crate::tools::persist::record::Fingerprint;
use crate::tools::plugin::Input;

/// A file, or standard input.
pub(super) struct Source {
    pub name: String,
    /// Known for a regular file.
    pub bytes: Option<u64>,
    pub reader: Box<dyn Read + Send>,
}

impl Source {
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|path| *path != "-") else {
            return Ok(Self {
                name: "standard input".into(),
                bytes: None,
                reader: Box::new(Watched(io::stdin())),
            });
        };
        let file = File::open(path).map_err(|error| Failure::at(path.display(), error))?;
        let bytes = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(Self { name: path.display().to_string(), bytes, reader: Box::new(Watched(file)) })
    }

    /// The same with the fingerprint of all of it. What cannot be read twice is copied to a scratch
    /// file on the disk of `beside`.
    pub fn fingerprinted(path: Option<&Path>, beside: &Path) -> Result<(Self, String), Failure> {
        let mut source = Self::open(path)?;
        let reopened = path.filter(|_| source.bytes.is_some()).map(File::open);
        let mut file = match reopened {
            Some(file) => file.map_err(|error| Failure::at(&source.name, error))?,
            None => scratch_beside(beside).map_err(|error| Failure::at(beside.display(), error))?,
        };
        let mut sum = Fingerprint::default();
        let mut read = || {
            if source.bytes.is_none() {
                source.bytes = Some(io::copy(&mut source.reader, &mut file)?);
            }
            file.rewind().and_then(|()| io::copy(&mut file, &mut sum)).and_then(|_| file.rewind())
        };
        read().map_err(|error| Failure::at(&source.name, error))?;
        Ok((Self { reader: Box::new(Watched(file)), ..source }, sum.to_string()))
    }

    pub fn into_input(self) -> Input<'static> {
        Input::new(self.name, self.reader)
    }
}
