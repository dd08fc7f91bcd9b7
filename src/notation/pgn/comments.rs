//! What a comment holds: words for people, and commands such as `[%clk 0:05:00]`.

use std::time::Duration;

/// The text without the commands that `take` accepts. It gets each one's name and operand.
pub fn without_commands(text: &str, mut take: impl FnMut(&str, &str) -> bool) -> String {
    let mut parts = text.split("[%");
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let mut is_taken = |command: &str| {
            let (name, operand) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
            take(name, operand)
        };
        match part.split_once(']').filter(|(command, _)| is_taken(command)) {
            Some((_, rest)) => kept.push_str(rest),
            None => kept.extend(["[%", part]),
        }
    }
    kept
}

/// The words alone. Programs wrap comments at any place, so only an empty line is kept as a break.
pub fn paragraphs(text: &str) -> String {
    let text = without_commands(&text.replace("\r\n", "\n"), |_, _| true);
    let lines = Vec::from_iter(text.split(['\n', '\r']).map(str::trim));
    let words = |lines: &[&str]| Vec::from_iter(lines.iter().flat_map(|line| line.split_whitespace())).join(" ");
    Vec::from_iter(lines.split(|line| line.is_empty()).map(words).filter(|words| !words.is_empty())).join("\n\n")
}

/// The operand of `[%clk]`.
pub fn parse_clock(time: &str) -> Option<Duration> {
    let add_field = |total: f64, field: &str| Some(60.0 * total + field.trim().parse::<f64>().ok()?);
    let seconds = time.split(':').try_fold(0.0, add_field).filter(|seconds| (0.0..1e9).contains(seconds))?;
    Some(Duration::from_millis((1000.0 * seconds).round() as u64))
}

pub fn clock_in(text: &str) -> Option<Duration> {
    parse_clock(text.split_once("[%clk")?.1.split_once(']')?.0)
}
