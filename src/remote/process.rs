//! A child process that is spoken to in lines, can be waited for with a deadline, and cannot outlive us.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::Fault;

const MAX_LINE_BYTES: u64 = 1 << 16;
pub const ERROR_PREFIX: &str = "info string ERROR ";
const QUIT_PATIENCE: Duration = Duration::from_millis(200);

/// A line that is an error or not `info`, and what came before it.
pub struct Message {
    pub text: String,
    pub received: Instant,
    /// The last `info` line with a score for each `multipv`, since the previous message. A bound replaces no
    /// exact score.
    pub last_infos: BTreeMap<u8, String>,
}

pub struct Process {
    child: Child,
    // Both pipes have their own thread, so that a child that neither reads nor writes cannot block us.
    input: Sender<String>,
    output: Receiver<Message>,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        tie_to_this_thread(&mut command);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (input, lines) = crossbeam_channel::unbounded::<String>();
        let (messages, output) = crossbeam_channel::bounded(256);
        let mut process = Self { child, input, output };
        let (mut stdin, stdout) =
            process.child.stdin.take().zip(process.child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || forward(BufReader::new(stdout), &messages))?;
        Ok(process)
    }

    /// A dead child shows when its answer is awaited.
    pub fn send(&self, lines: &str) {
        let _ = self.input.send(format!("{lines}\n"));
    }

    /// Waits for the line that starts with `keyword`, and shows the lines before it to `skipped`.
    pub fn wait_for(&self, keyword: &str, patience: Duration, mut skipped: impl FnMut(&str)) -> Result<Message, Fault> {
        // Waiting in slices keeps the time during which we were suspended from counting against the child.
        const SLICE: Duration = Duration::from_millis(500);
        let mut left = patience;
        while !left.is_zero() {
            let started = Instant::now();
            match self.output.recv_timeout(left.min(SLICE)) {
                Ok(message) if message.text.split_whitespace().next() == Some(keyword) => return Ok(message),
                Ok(message) => skipped(&message.text),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Crashed),
            }
            left = left.saturating_sub(started.elapsed().min(SLICE));
        }
        Err(Fault::Hung)
    }
}

pub fn number_after(line: &str, field: &str) -> Option<i32> {
    line.split_whitespace().skip_while(|&word| word != field).nth(1)?.parse().ok()
}

fn forward(mut source: impl BufRead, messages: &Sender<Message>) -> Option<()> {
    let (mut bytes, mut last_infos) = (Vec::new(), BTreeMap::new());
    while source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()? > 0 {
        let text = String::from_utf8_lossy(&bytes).trim().to_owned();
        bytes.clear();
        if !text.starts_with("info ") || text.starts_with(ERROR_PREFIX) {
            messages
                .send(Message { text, received: Instant::now(), last_infos: std::mem::take(&mut last_infos) })
                .ok()?;
        } else if text.contains(" score ") && !text.starts_with("info string") {
            let rank = number_after(&text, "multipv").unwrap_or(1);
            let is_bound = |info: &String| info.contains(" lowerbound") || info.contains(" upperbound");
            let is_better = |index: &u8| !is_bound(&text) || last_infos.get(index).is_none_or(is_bound);
            let index = u8::try_from(rank.max(1) - 1).ok().filter(is_better);
            last_infos.extend(index.map(|index| (index, text)));
        }
    }
    Some(())
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        // Its output closes when it exits.
        let _ = self.wait_for("", QUIT_PATIENCE, |_| {});
        #[cfg(unix)]
        // SAFETY: the child has not been waited for, so the group is still its own. This also ends what a script started.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Ctrl+C must reach only us, or the child would seem to have crashed. On Linux the child also dies with this thread.
fn tie_to_this_thread(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is a plain system call, which is allowed between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}
