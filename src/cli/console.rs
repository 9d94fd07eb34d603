//! The process's input, output and signals.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use same_file::Handle;

use super::{Failure, Status};
use crate::run::limits::Cancel;
use crate::tools::persist::draft::{Draft, resolve, scratch_beside};
use crate::tools::persist::record::Fingerprint;
use crate::tools::plugin::Input;

/// Used by Ctrl-C and SIGTERM, and by whatever else ends a run early.
pub(super) static INTERRUPT: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static WAITING_FOR_INPUT: AtomicBool = AtomicBool::new(false);

/// From here on, a signal stops the searches, so that what is known can be printed and saved.
pub(super) fn catch_signals() {
    super::signals::on_request_to_stop(|| {
        let repeated = INTERRUPT.is_cancelled();
        INTERRUPT.cancel();
        // A blocked read cannot be cancelled; by now the running cases have had their say.
        std::thread::sleep(Duration::from_millis(if repeated { 2000 } else { 300 }));
        if repeated || WAITING_FOR_INPUT.load(Ordering::Relaxed) {
            std::process::exit(Status::Incomplete as i32);
        }
    });
}

struct Watched<R>(R);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if INTERRUPT.is_cancelled() {
            return Err(io::Error::other("interrupted"));
        }
        WAITING_FOR_INPUT.store(true, Ordering::Relaxed);
        let read = self.0.read(buffer);
        WAITING_FOR_INPUT.store(false, Ordering::Relaxed);
        read
    }
}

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

/// Writes to standard output at once.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Failure::of_output)
}

/// Writes a line to standard error. If that is closed, there is no one left to tell.
pub(super) fn remark(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A panic ends the run anyway, so a poisoned lock needs no handling of its own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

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
