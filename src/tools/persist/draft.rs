//! The one way to replace a file.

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
        let mut name = std::ffi::OsString::from(".");
        name.extend([self.target.file_name().unwrap_or_default(), ".tremaux-draft".as_ref()]);
        let (stopover, target) = (self.target.with_file_name(name), self.target.clone());
        let _ = fs::remove_file(&stopover);
        let placed = self
            .name(&stopover, old.as_ref())
            .and_then(|file| fs::rename(&stopover, target).map(|()| file));
        placed.inspect_err(|_| _ = fs::remove_file(&stopover))
    }

    /// The same, but fails if there is such a file already.
    pub fn create(self) -> io::Result<File> {
        let target = self.target.clone();
        self.name(&target, None)
    }

    fn name(mut self, name: &Path, like: Option<&fs::Metadata>) -> io::Result<File> {
        let prepare = |file: &File| {
            #[cfg(unix)]
            if let Some(old) = like {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only some users may give a file away.
                let _ = fchown(file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(file, None, Some(old.gid())));
            }
            like.map_or(Ok(()), |old| file.set_permissions(old.permissions())).and(lock(file))
        };
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsRawFd;

            use rustix::fs::{AtFlags, CWD, linkat};
            prepare(&self.file).and_then(|()| self.file.sync_all())?;
            let unnamed = format!("/proc/self/fd/{}", self.file.as_raw_fd());
            if linkat(CWD, unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW).is_ok() {
                return Ok(self.file);
            }
        }
        let mut named = File::create_new(name)?;
        prepare(&named)?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut named)?;
        named.sync_all().map(|()| named)
    }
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
