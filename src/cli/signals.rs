//! The signals that ask a process to stop.

/// Calls `handle`, on a thread of its own, for each of them. A signal that is ignored, as under
/// `nohup`, or that the program handles itself, is left alone.
#[cfg(unix)]
pub(super) fn on_request_to_stop(handle: fn()) {
    let ours = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&one| is_fatal(one));
    // Without a handler a signal ends the run, which loses no more than a crash would.
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(ours) {
        std::thread::spawn(move || signals.forever().for_each(|_| handle()));
    }
}

/// Whether a signal still has its default action. No safe interface can ask without changing it.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_fatal(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
    }
}

#[cfg(not(unix))]
pub(super) fn on_request_to_stop(handle: fn()) {
    // A program that has a handler of its own keeps it.
    let _ = ctrlc::try_set_handler(handle);
}
