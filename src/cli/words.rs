//! Turning the words of a command line into a command.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use clap::{Parser, error::ErrorKind};

use super::console::say;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

/// `None` when the words only asked for help or the version, which has been printed.
pub fn parse<P: Parser>(words: Vec<OsString>) -> Result<Option<P>> {
    let words = dash_options(&P::command(), words);
    match P::try_parse_from(std::iter::once("vaquita".into()).chain(words)) {
        Ok(parsed) => Ok(Some(parsed)),
        Err(error) if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            say(error.to_string().trim_end())?;
            Ok(None)
        }
        Err(error) => Err(UsageError(one_line(&error)).into()),
    }
}

/// Clap's message without the usage summary that follows it.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraphs = text.split("\n\n").take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    let sentences: Vec<String> = paragraphs.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    format!("{} (see --help)", sentences.join("; ").trim_start_matches("error: "))
}

/// Rewrites `key=value` as `--key value` where the subcommand has such an option.
fn dash_options(root: &clap::Command, words: Vec<OsString>) -> Vec<OsString> {
    const ENGINE_KEYS: [&str; 4] = ["tc", "nodes", "depth", "movetime"];
    let mut command = root;
    let mut rewritten = Vec::new();
    // The option that the words now belong to, and whether it still lacks its first value.
    let (mut current, mut awaits_value) = ("", false);
    for word in words {
        let text = word.to_string_lossy();
        let option = |key: &str| {
            command.get_arguments().find(|argument| {
                argument.get_long() == Some(key)
                    || argument.get_all_aliases().is_some_and(|aliases| aliases.contains(&key))
            })
        };
        let is_value = std::mem::take(&mut awaits_value);
        if let Some(name) = text.strip_prefix("--") {
            current = option(name).and_then(clap::Arg::get_long).unwrap_or_default();
            awaits_value = option(name).is_some_and(|it| it.get_num_args().is_none_or(|range| range.min_values() > 0));
        } else if !is_value
            && let Some(key) = text.split_once('=').and_then(|(key, _)| option(key)?.get_long())
            && !(command.get_name() == "match" && ["engine", "each"].contains(&current) && ENGINE_KEYS.contains(&key))
        {
            current = key;
            // After `--key=value` clap takes no further values, so options with several get two words.
            let takes_several =
                option(key).and_then(clap::Arg::get_num_args).is_some_and(|range| range.max_values() > 1);
            match word.to_str().filter(|_| takes_several) {
                Some(text) => {
                    rewritten.extend([format!("--{key}").into(), text.split_once('=').unwrap_or_default().1.into()])
                }
                None => rewritten.push(["--".as_ref(), word.as_os_str()].join("".as_ref())),
            }
            continue;
        } else if !is_value && command.get_name() == "genfens" && option(&text).is_some() {
            // OpenBench writes `seed 7 book None`.
            awaits_value = true;
            rewritten.push(format!("--{text}").into());
            continue;
        } else if !is_value {
            command = command.find_subcommand(&word).unwrap_or(command);
        }
        rewritten.push(word);
    }
    rewritten
}

/// Splits a typed line at spaces, except inside quotes. Unlike in a shell, a backslash is itself, as Windows paths need.
pub fn split_line(line: &str) -> Result<Vec<OsString>> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    for letter in line.chars().chain([' ']) {
        match open_quote {
            Some(quote) if letter == quote => open_quote = None,
            None if matches!(letter, '"' | '\'') => open_quote = Some(letter),
            None if letter.is_whitespace() => words.extend(word.take().map(OsString::from)),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    ensure!(open_quote.is_none(), "a quotation mark is not closed");
    Ok(words)
}
