//! Ctrl+C and SIGTERM, for commands that can stop cleanly.

use std::{
    ops::ControlFlow,
    sync::{
        Once,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// The shell's code for a program ended by Ctrl+C.
const INTERRUPTED: i32 = 130;

static NEXT_IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// While this lives, the first signal only asks the command to stop. Any other ends the program.
pub struct Interrupt(());

impl Interrupt {
    pub fn catch() -> Self {
        static INSTALL: Once = Once::new();
        NEXT_IS_CAUGHT.store(true, Relaxed);
        // Without a handler the signal kills the program, which every command also survives.
        INSTALL.call_once(|| {
            let _ = ctrlc::set_handler(|| {
                if !NEXT_IS_CAUGHT.swap(false, Relaxed) {
                    std::process::exit(INTERRUPTED);
                }
            });
        });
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
