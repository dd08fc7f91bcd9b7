//! Ctrl+C and SIGTERM, for commands that can stop cleanly.

use std::{
    ops::ControlFlow,
    sync::{
        Once, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// The shell's code for a program ended by Ctrl+C.
const INTERRUPTED: i32 = 130;

static NEXT_IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static BEFORE_EXIT: OnceLock<fn()> = OnceLock::new();

/// Without a handler the signal kills the program, which every command also survives.
fn install_handler() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let _ = ctrlc::set_handler(|| {
            if !NEXT_IS_CAUGHT.swap(false, Relaxed) {
                BEFORE_EXIT.get().inspect(|tidy| tidy());
                std::process::exit(INTERRUPTED);
            }
        });
    });
}

/// Runs `tidy`, on another thread, when a signal ends the program.
pub fn before_exit(tidy: fn()) {
    BEFORE_EXIT.get_or_init(|| tidy);
    install_handler();
}

/// While this lives, the first signal only asks the command to stop. Any other ends the program.
pub struct Interrupt(());

impl Interrupt {
    pub fn catch() -> Self {
        NEXT_IS_CAUGHT.store(true, Relaxed);
        install_handler();
        Self(())
    }

    /// Breaks once a signal has arrived.
    pub fn flow(&self) -> ControlFlow<()> {
        if NEXT_IS_CAUGHT.load(Relaxed) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        NEXT_IS_CAUGHT.store(false, Relaxed);
    }
}
