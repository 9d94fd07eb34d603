//! The standard streams, and what stops a run.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::failure::{Failure, Status};
use crate::run::limits::Cancel;

/// Used by Ctrl-C and SIGTERM, and by whatever else ends a run early.
pub(super) static INTERRUPT: LazyLock<Cancel> = LazyLock::new(Cancel::new);
/// Whether a read or a write is under way that may wait for ever.
static IS_WAITING: AtomicBool = AtomicBool::new(false);

/// From here on, a signal stops the searches, so that what is known can be printed and saved.
pub(super) fn catch_signals() {
    super::signals::on_request_to_stop(|| {
        let repeated = INTERRUPT.is_cancelled();
        INTERRUPT.cancel();
        // A blocked read or write cannot be cancelled; by now the running cases have had their say.
        std::thread::sleep(Duration::from_millis(if repeated { 2000 } else { 300 }));
        if repeated || IS_WAITING.load(Ordering::Relaxed) {
            std::process::exit(Status::Incomplete as i32);
        }
    });
}

/// A reader that a signal can interrupt.
pub(super) struct Watched<R>(pub R);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if INTERRUPT.is_cancelled() {
            return Err(io::Error::other("interrupted"));
        }
        waiting(|| self.0.read(buffer))
    }
}

fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    IS_WAITING.store(true, Ordering::Relaxed);
    let result = wait();
    IS_WAITING.store(false, Ordering::Relaxed);
    result
}

/// Writes to standard output at once.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Failure::of_output)
}

/// The same, but a signal ends the process if no one reads the text. So nothing may be left to save.
pub(super) fn print_unless_stuck(text: &str) -> Result<(), Failure> {
    waiting(|| print(text))
}

/// Writes a line to standard error. If that is closed, there is no one left to tell.
pub(super) fn remark(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A panic ends the run anyway, so a poisoned lock needs no handling of its own.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
