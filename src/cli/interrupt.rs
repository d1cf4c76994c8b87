//! Ctrl-C.

use std::io::{self, Write};

use signal_hook::consts::SIGINT;
use signal_hook::iterator::Signals;

/// Has Ctrl-C print a message. The process still dies of the signal, so that a script around it stops too.
pub(super) fn say(message: &'static str) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT])?;
    let watch = move || {
        signals.forever().next();
        _ = writeln!(io::stderr(), "\n{message}");
        _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    };
    std::thread::Builder::new().stack_size(1 << 16).spawn(watch).map(drop)
}
