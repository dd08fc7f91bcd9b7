//! The JSON files in which long runs keep their place.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    files::{self, FileError, InFile},
    output::Output,
};

const MAX_BYTES: u64 = 16 << 20;

pub trait State: Serialize + DeserializeOwned {
    /// Names the kind of file and its version.
    const FORMAT: &'static str;
    /// Those that differ only by lacking fields which have a default.
    const OLDER_FORMATS: &'static [&'static str] = &[];

    /// `None` if the file does not exist or is empty.
    fn read(path: &Path) -> Result<Option<Self>, FileError> {
        if !path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            return Ok(None);
        }
        let bytes = files::read_bounded(path, MAX_BYTES)?;
        let not_state = |cause| FileError::new(path, format!("is not a valid `{}` file: {cause}", Self::FORMAT));
        let Labelled { format, state } =
            serde_json::from_slice::<Labelled<serde_json::Value>>(&bytes).map_err(not_state)?;
        if format != Self::FORMAT && !Self::OLDER_FORMATS.contains(&format.as_str()) {
            return Err(FileError::new(
                path,
                format!("has the format `{format}`, but this build needs `{}`", Self::FORMAT),
            ));
        }
        serde_json::from_value(state).map(Some).map_err(not_state)
    }

    fn save(&self, output: &mut Output) -> Result<(), FileError> {
        let text = serde_json::to_string_pretty(&Labelled { format: Self::FORMAT.to_owned(), state: self });
        output.replace((text.in_file(&output.path)? + "\n").as_bytes())
    }
}

#[derive(Serialize, Deserialize)]
struct Labelled<T> {
    format: String,
    #[serde(flatten)]
    state: T,
}
