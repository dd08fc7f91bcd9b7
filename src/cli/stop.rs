//! The user's wish to end a command early: Ctrl+C, or `stop` typed in UCI mode.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};

use crate::{engine::Control, sys::interrupt::Interrupt, uci::Context};

/// For a command with work to save. While this lives, the first Ctrl+C only asks it to stop.
pub struct StopRequest<'a> {
    signal: Interrupt,
    typed: &'a Control,
}

impl<'a> StopRequest<'a> {
    pub fn listen(context: &'a Context) -> Self {
        Self { signal: Interrupt::catch(), typed: &context.control }
    }

    /// Breaks once the user has asked.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.typed.is_stopped() { ControlFlow::Break(()) } else { self.signal.flow() }
    }
}

/// For a command with nothing to save, which Ctrl+C simply ends.
pub fn fail_if_stopped(context: &Context) -> Result<()> {
    ensure!(!context.control.is_stopped(), "stopped before the end");
    Ok(())
}
