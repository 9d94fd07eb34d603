//! The one way to replace a file.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file's next contents. They have no name until they are whole, so a killed run leaves the old
/// file and nothing else. A symbolic link is followed, and the file keeps its permissions.
pub(crate) struct Draft {
    target: PathBuf,
    file: File,
}

impl Draft {
    /// Fails at once if `path` could not be written.
    pub fn new(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(about) if about.is_file() || about.is_dir() => {
                File::options().append(true).open(path)?;
            }
            // A device or a pipe is written to, never replaced.
            Ok(_) => return Ok(Self { target: path.into(), file: tempfile::tempfile()? }),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Self { file: scratch_beside(path)?, target: resolve(path) })
    }

    /// Puts it in place in one step, and gives the file, [locked](lock).
    pub fn replace(mut self) -> io::Result<File> {
        let old = fs::metadata(&self.target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let mut device = File::options().write(true).open(&self.target)?;
            self.file.rewind()?;
            return io::copy(&mut self.file, &mut device).map(|_| device);
        }
        // A rename needs a name to start from. It is always the same, so none pile up.
        let stopover = self.target.with_file_name(self.draft_name());
        let _ = fs::remove_file(&stopover);
        let file = match self.link(&stopover, old.as_ref()) {
            Ok(()) => Ok(self.file),
            Err(_) => self.copy(&stopover, old.as_ref()),
        };
        let placed = file.and_then(|file| fs::rename(&stopover, &self.target).map(|()| file));
        placed.inspect_err(|_| _ = fs::remove_file(&stopover))
    }

    /// The same, but fails if there is such a file already.
    pub fn create(self) -> io::Result<File> {
        match self.link(&self.target, None) {
            Ok(()) => Ok(self.file),
            Err(_) => self.create_by_copy(),
        }
    }

    /// The copy has a name of its own until it is whole, as another run may be making one too.
    fn create_by_copy(&self) -> io::Result<File> {
        let folder = self.target.parent().unwrap_or(&self.target);
        let copy = tempfile::Builder::new()
            .prefix(&self.draft_name())
            .make_in(folder, |name| self.copy(name, None))?;
        Ok(copy.persist_noclobber(&self.target)?)
    }

    fn draft_name(&self) -> OsString {
        let mut name = OsString::from(".");
        name.extend([self.target.file_name().unwrap_or_default(), ".tremaux-draft".as_ref()]);
        name
    }

    /// Gives the file itself a name, which only some file systems of Linux allow.
    #[cfg(target_os = "linux")]
    fn link(&self, name: &Path, like: Option<&fs::Metadata>) -> io::Result<()> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};
        prepare(&self.file, like)?;
        self.file.sync_all()?;
        let unnamed = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        Ok(linkat(CWD, unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self, _: &Path, _: Option<&fs::Metadata>) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    /// Makes a new file with these contents, or leaves none.
    fn copy(&self, name: &Path, like: Option<&fs::Metadata>) -> io::Result<File> {
        let mut copy = File::create_new(name)?;
        let mut fill = || {
            prepare(&copy, like)?;
            (&self.file).rewind()?;
            io::copy(&mut &self.file, &mut copy)?;
            copy.sync_all()
        };
        fill().inspect_err(|_| _ = fs::remove_file(name))?;
        Ok(copy)
    }
}

/// Locks a file, and gives it the owner and permissions of the one that it is to replace.
fn prepare(file: &File, like: Option<&fs::Metadata>) -> io::Result<()> {
    if let Some(old) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only some users may give a file away.
            let _ = fchown(file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(file, None, Some(old.gid())));
        }
        file.set_permissions(old.permissions())?;
    }
    lock(file)
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Where `path` leads, even if nothing is there yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    let chain = std::iter::successors(Some(Path::new(".").join(path)), follow);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

/// A file without a name, on the disk that `path` is on.
pub(crate) fn scratch_beside(path: &Path) -> io::Result<File> {
    let target = resolve(path);
    let folder = target.parent().unwrap_or(&target);
    // For a missing folder, `tempfile` would name a file that the user never asked for.
    fs::metadata(folder).and_then(|_| tempfile::tempfile_in(folder))
}

pub(crate) fn in_use() -> io::Error {
    io::Error::new(ErrorKind::ResourceBusy, "it is in use by another run")
}

/// Keeps other runs off a file until it is closed, where the file system has locks.
pub(crate) fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(in_use()),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft_of(path: &Path, text: &str) -> Draft {
        let mut draft = Draft::new(path).unwrap();
        draft.write_all(text.as_bytes()).unwrap();
        draft
    }

    #[test]
    fn a_copy_is_never_seen_in_part() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let text = "whole".repeat(1 << 20);
        let draft = draft_of(&path, &text);
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| draft.create_by_copy().unwrap());
            while !writer.is_finished() {
                if let Ok(about) = fs::metadata(&path) {
                    assert_eq!(about.len(), text.len() as u64);
                }
            }
        });
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_copy_leaves_the_file_of_a_faster_run_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let [slow, fast] = ["slow", "fast"].map(|text| draft_of(&path, text));
        fast.create_by_copy().unwrap();
        assert_eq!(slow.create_by_copy().unwrap_err().kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "fast");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
