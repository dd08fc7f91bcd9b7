//! `completions` and `man`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::console::say;
use crate::sys::{
    files,
    output::{self, Kind},
};

const MAN_PAGE: Kind = Kind::new("a man page", |start| files::contains(start, ".TH vaquita"));

/// Print a script that completes Vaquita's commands and options in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita completions bash > ~/.local/share/bash-completion/completions/vaquita")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "vaquita", &mut script);
        say(String::from_utf8(script)?.trim_end())
    }
}

/// Print the man page, or write one for each command
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita man --out ~/.local/share/man/man1")]
pub struct Man {
    /// The folder for all pages
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Man {
    pub fn run(self, program: clap::Command) -> Result<()> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        match &self.out {
            Some(folder) => write_pages(&program, folder),
            None => say(page(&program)?.trim_end()),
        }
    }
}

fn page(command: &clap::Command) -> Result<String> {
    let mut roff = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut roff)?;
    Ok(String::from_utf8(roff)?)
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result<()> {
    let name = clap_mangen::Man::new(command.clone()).get_filename();
    output::write(&folder.join(name), MAN_PAGE, page(command)?.as_bytes())?;
    command.get_subcommands().try_for_each(|subcommand| write_pages(subcommand, folder))
}
