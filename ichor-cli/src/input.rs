//! The texts that commands parse: files, or standard input.

use ichor::{Error, Style, files};
use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The path that stands for standard input.
pub const STANDARD: &str = "-";

/// What messages call an input.
pub fn name(path: &Path) -> Cow<'_, str> {
    if path == STANDARD { "<stdin>".into() } else { path.to_string_lossy() }
}

pub fn read(path: &Path) -> Result<String, Error> {
    if path != STANDARD {
        return files::read_text(path);
    }
    let name = name(path);
    let (path, mut bytes) = (Path::new(&*name), Vec::new());
    // The parser refuses an input that has been cut short here.
    match io::stdin().lock().take(u64::from(u32::MAX) + 4).read_to_end(&mut bytes) {
        Ok(_) => files::decode(path, &bytes),
        Err(source) => Err(Error::Read { path: path.into(), source }),
    }
}

/// The path of a grammar, with `extension` in place of its notation's.
pub fn beside(grammar: &Path, extension: &str) -> PathBuf {
    match Style::from_file_name(&grammar.to_string_lossy()) {
        Some((_, stem)) => format!("{stem}.{extension}").into(),
        None => grammar.with_extension(extension),
    }
}

/// What changes when a file is saved. It is `None` while the file is absent.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok()
}
