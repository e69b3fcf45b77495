//! Says which plugin ended the process, and lets the host tidy up first.
//!
//! The handlers run in a process that may be corrupt, so they allocate nothing.

use super::table::CheckedTable;
use crate::text::one_line;
use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, c_int, c_void};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{mem, ptr};

const SIGNALS: [c_int; 6] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP];
/// A hook may have used up the thread's own stack, and the spare one that Rust gives it is small.
const SPARE_STACK_BYTES: usize = 128 << 10;
/// After this, a handler that waits for a lock of the crashed code is ended by SIGALRM.
const PATIENCE_SECONDS: u32 = 3;
const REMEDY: &str = "Nothing that was saved is lost. Choose another with --plugin or `mc-rail plugin use`, and tell its author.\n";

static TIDY_UP: OnceLock<fn()> = OnceLock::new();
static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());

struct Loaded {
    /// Where its code is mapped.
    base: usize,
    label: String,
}

/// From now on a native crash, or a plugin's call of `exit`, first runs `tidy_up` and names its cause.
/// Call it on the thread that calls the hooks. `tidy_up` runs in a signal handler and must not allocate.
#[doc(hidden)]
pub fn report_crashes(tidy_up: fn()) {
    TIDY_UP.get_or_init(|| tidy_up);
    // Its first use allocates.
    drop(io::stdout().lock());
    let spare = Vec::<u8>::with_capacity(SPARE_STACK_BYTES).leak();
    // SAFETY: the spare stack is never freed, zero is valid for the rest of a `sigaction`, and each
    // handler has the type that its flags announce.
    unsafe {
        let stack =
            libc::stack_t { ss_sp: spare.as_mut_ptr().cast(), ss_flags: 0, ss_size: SPARE_STACK_BYTES };
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
        for signal in SIGNALS {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        libc::atexit(on_exit);
    }
}

pub(super) fn note_loaded(table: &CheckedTable, name: &str, file: &Path) {
    if let Some(base) = base_of(table.hooks.create as *const c_void).filter(|_| TIDY_UP.get().is_some()) {
        // The first walk loads the unwinder, which allocates.
        return_addresses(&mut [ptr::null_mut()]);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.retain(|other| other.base != base);
        loaded.push(Loaded { base, label: one_line(&format!("{name} ({})", file.display())) });
    }
}

extern "C" fn on_signal(signal: c_int) {
    let _output = take_over();
    let name = signal_hook::low_level::signal_name(signal).unwrap_or_default();
    let guard = LOADED.try_lock();
    let loaded = guard.as_deref().map_or(&[][..], Vec::as_slice);
    match (on_the_stack(loaded), loaded.last()) {
        (Some(plugin), _) => say(&["The plugin ", &plugin.label, " crashed (", name, "). ", REMEDY]),
        (None, Some(plugin)) => {
            say(&["It crashed (", name, "), perhaps through the plugin ", &plugin.label, ". ", REMEDY])
        }
        (None, None) => say(&["It crashed (", name, "). Nothing that was saved is lost.\n"]),
    }
    // SAFETY: it takes no pointer. The default action is back by now, and ends the process.
    unsafe { libc::raise(signal) };
}

extern "C" fn on_exit() {
    if let Ok(loaded) = LOADED.try_lock()
        && let Some(plugin) = on_the_stack(&loaded)
    {
        let _output = take_over();
        say(&["The plugin ", &plugin.label, " ended the program. ", REMEDY]);
        // SAFETY: it takes no pointer. The plugin's own status might read as a success.
        unsafe { libc::_exit(1) }
    }
}

/// Other threads go on running, and must not draw over the message.
fn take_over() -> Option<io::StdoutLock<'static>> {
    // SAFETY: it takes no pointer.
    unsafe { libc::alarm(PATIENCE_SECONDS) };
    let output = io::stdout().is_terminal().then(|| io::stdout().lock());
    TIDY_UP.get().inspect(|tidy_up| tidy_up());
    output
}

/// The innermost plugin among this thread's callers, which also finds one that crashed inside libc.
fn on_the_stack(loaded: &[Loaded]) -> Option<&Loaded> {
    let mut addresses = [ptr::null_mut(); 64];
    let count = if loaded.is_empty() { 0 } else { return_addresses(&mut addresses) };
    let mut bases = addresses[..count].iter().filter_map(|address| base_of(*address));
    bases.find_map(|base| loaded.iter().find(|plugin| plugin.base == base))
}

#[cfg(any(target_env = "gnu", target_vendor = "apple"))]
fn return_addresses(addresses: &mut [*mut c_void]) -> usize {
    // SAFETY: it writes no more addresses than it is told there is room for.
    unsafe { libc::backtrace(addresses.as_mut_ptr(), addresses.len() as c_int) as usize }
}

#[cfg(not(any(target_env = "gnu", target_vendor = "apple")))]
fn return_addresses(_: &mut [*mut c_void]) -> usize {
    0
}

fn base_of(address: *const c_void) -> Option<usize> {
    // SAFETY: zero is valid for every field, and the address is only looked up.
    unsafe {
        let mut found: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut found) != 0).then_some(found.dli_fbase.addr())
    }
}

fn say(parts: &[&str]) {
    for part in ["mc-rail: "].iter().chain(parts) {
        let _ = rustix::io::write(io::stderr(), part.as_bytes());
    }
}
