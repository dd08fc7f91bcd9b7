//! Between viriformat and the other formats of the field. Everything streams, a game at a time.

mod bullet;
#[cfg(fuzzing)]
pub mod fuzz;
mod pgn;
mod text;

use std::{
    fs::{self, File},
    io::{BufReader, Read},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{GameRecord, Games, ReadError, Reader, Sample};
use crate::{
    notation::{
        epd::Rows,
        pgn::{Detail, PgnReader},
    },
    sys::{
        files::{FileError, InFile},
        input,
        output::{Kind, Output},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Viri,
    Text,
    Bullet,
    Pgn,
}

impl Format {
    pub fn kind(self) -> Kind {
        match self {
            Self::Viri => Kind {
                misleading: &["pgn"],
                ..Kind::new("training games (viriformat)", |start| match Reader::new(start, 0).next_game() {
                    Ok(game) => game.is_some_and(|game| game.decode().is_ok()),
                    Err(error) => matches!(error, ReadError::Torn { .. }),
                })
            },
            Self::Text => Kind::new("positions with scores, as text", |start| {
                Rows::new(start).next_row().is_ok_and(|row| row.is_some_and(|(_, row)| text::decode(&row).is_ok()))
            }),
            Self::Bullet => Kind::new("positions in bulletformat", |start| {
                start.first_chunk().is_some_and(|record| bullet::decode(record).is_ok())
            }),
            Self::Pgn => Kind::new("training games as PGN", pgn::is_ours),
        }
    }
}

pub struct Conversion {
    pub to: Format,
    /// A format of single positions gets all of a game's, and not only those that training keeps.
    pub keep_all: bool,
    /// Whether PGN scores are as Vaquita shows them. `None` goes by the players' names.
    pub unscale: Option<bool>,
}

#[derive(Default)]
pub struct Converted {
    pub positions: u64,
    /// Games without a result or a score, and single positions without a legal move.
    pub skipped: u64,
    /// Unfinished last games, and files with nothing in them.
    pub left_out: Vec<FileError>,
}

/// Takes a record, or `None` for one that cannot be used, and the share of the file read so far.
type Receiver<'a> = dyn FnMut(Option<GameRecord>, f64) -> Result<(), FileError> + 'a;

impl Conversion {
    /// The output appears only if all went well. `watch` gets the share done, and may call the work off.
    pub fn run(
        &self,
        inputs: &[PathBuf],
        format_of: impl Fn(&Path) -> Format,
        mut output: Output,
        mut watch: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Converted, FileError> {
        let out = &output.path.clone();
        let sizes: Vec<f64> = inputs
            .iter()
            .map(|path| Ok(fs::metadata(path).in_file(path)?.len() as f64))
            .collect::<Result<_, FileError>>()?;
        let total_size: f64 = sizes.iter().sum();
        let (mut converted, mut size_done) = (Converted::default(), 0.0);
        for (path, size) in inputs.iter().zip(sizes) {
            let mut has_records = false;
            let torn_files = self.read(path, format_of(path), size, &mut |record, done| {
                if watch((size_done + done * size) / total_size).is_break() {
                    return Err(FileError::new(out, "was not written, because the run was stopped"));
                }
                has_records = true;
                converted.skipped += u64::from(record.is_none());
                record.map_or(Ok(()), |record| output.write(&self.encode(&record, &mut converted.positions)))
            })?;
            if !has_records && torn_files.is_empty() {
                converted.left_out.push(FileError::new(path, "is a file with no position in the expected format"));
            }
            converted.left_out.extend(torn_files);
            size_done += size;
        }
        if converted.positions == 0 {
            let cause = "was not written, because the input has no position with a score and a result";
            return Err(converted.left_out.pop().unwrap_or_else(|| FileError::new(out, cause)));
        }
        output.commit().map(|()| converted)
    }

    fn encode(&self, record: &GameRecord, positions: &mut u64) -> Vec<u8> {
        let encode_sample: fn(&Sample<'_>) -> Vec<u8> = match self.to {
            Format::Text => |sample| text::encode(sample).into_bytes(),
            Format::Bullet => |sample| bullet::encode(sample).to_vec(),
            Format::Viri | Format::Pgn => {
                *positions += record.moves.len() as u64;
                return if self.to == Format::Pgn { pgn::encode(record).into_bytes() } else { record.encode() };
            }
        };
        let mut bytes = Vec::new();
        record.replay(|sample| {
            if self.keep_all || sample.stands_alone || sample.is_kept() {
                *positions += 1;
                bytes.extend(encode_sample(&sample));
            }
        });
        bytes
    }

    fn read(
        &self,
        path: &PathBuf,
        format: Format,
        size: f64,
        receive: &mut Receiver<'_>,
    ) -> Result<Vec<FileError>, FileError> {
        match format {
            Format::Viri => {
                let mut games = Games::tolerant(std::slice::from_ref(path))?;
                games.try_for_each(|game| game.and_then(|(game, done)| receive(Some(game), done)))?;
                return Ok(games.torn_files.unwrap_or_default());
            }
            Format::Text => {
                let (text, gauge) = input::open_file(path)?;
                let mut rows = Rows::new(text);
                while let Some((line, row)) = rows.next_row().in_file(path)? {
                    let labelled = text::decode(&row).map_err(|cause| format!("line {line}: {cause}")).in_file(path)?;
                    receive(GameRecord::of_one_position(labelled), gauge.share(rows.offset()))?;
                }
            }
            Format::Bullet => read_bullet(path, size, receive)?,
            Format::Pgn => {
                let (text, gauge) = input::open_file(path)?;
                let mut reader = PgnReader::with_detail(text, Detail::MainLine);
                let mut next = reader.next_game().in_file(path)?;
                while let Some(game) = next {
                    next = reader.next_game().in_file(path)?;
                    if next.is_none() && game.terminator.is_none() {
                        return Ok(vec![FileError::new(
                            path,
                            format!("ends inside the game that starts at line {}", game.line),
                        )]);
                    }
                    receive(pgn::decode(&game, self.unscale).in_file(path)?, gauge.share(reader.offset()))?;
                }
            }
        }
        Ok(Vec::new())
    }
}

fn read_bullet(path: &Path, size: f64, receive: &mut Receiver<'_>) -> Result<(), FileError> {
    let mut source = BufReader::new(File::open(path).in_file(path)?);
    let mut bytes = Vec::new();
    let mut offset = 0;
    while source.by_ref().take(bullet::RECORD_BYTES as u64).read_to_end(&mut bytes).in_file(path)? > 0 {
        let labelled = bytes.first_chunk().ok_or(super::viriformat::Damage::ShortRecord).and_then(bullet::decode);
        let labelled = labelled
            .map_err(|damage| {
                format!("is not valid bulletformat at byte {offset}: {damage}; --from names another format")
            })
            .in_file(path)?;
        offset += bytes.len();
        bytes.clear();
        receive(GameRecord::of_one_position(labelled), offset as f64 / size)?;
    }
    Ok(())
}
