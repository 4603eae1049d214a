//! The texts that commands parse: files, or standard input.

use ichor::{Error, Style, files};
use ichor_runtime::internal::tree::plan_of;
use ichor_runtime::{Parser, Recovered, Setup};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The path that stands for standard input.
pub const STANDARD: &str = "-";

/// What messages call an input.
pub fn name(path: &Path) -> Cow<'_, str> {
    if path == STANDARD { "<stdin>".into() } else { path.to_string_lossy() }
}

/// What an input holds: text or, for a grammar over bytes, the bytes as they are.
pub enum Contents {
    Text(String),
    Bytes(Vec<u8>),
}

impl Contents {
    pub fn read(parser: &Parser, path: &Path) -> Result<Self, Error> {
        if !plan_of(parser).vocabulary.bytes {
            return read(path).map(Self::Text);
        }
        let bytes = match path == STANDARD {
            true => read_bytes(io::stdin().lock()),
            false => File::open(path).and_then(read_bytes),
        };
        bytes.map(Self::Bytes).map_err(|source| Error::Read { path: (*name(path)).into(), source })
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    /// The text, unless these are bytes that are not UTF-8.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Bytes(bytes) => str::from_utf8(bytes).ok(),
        }
    }

    pub fn parse_recovering(&self, setup: &mut Setup) -> Recovered<'_> {
        match self {
            Self::Text(text) => setup.parse_recovering(text),
            Self::Bytes(bytes) => setup.parse_bytes_recovering(bytes),
        }
    }
}

/// All that `reader` has. The parser refuses an input that has been cut short here.
fn read_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(u64::from(u32::MAX) + 4).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn read(path: &Path) -> Result<String, Error> {
    if path != STANDARD {
        return files::read_text(path);
    }
    let name = name(path);
    let path = Path::new(&*name);
    match read_bytes(io::stdin().lock()) {
        Ok(bytes) => files::decode(path, &bytes),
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
