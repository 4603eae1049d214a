//! Why a grammar did not become a parser.

use crate::Diagnostics;
use ichor_runtime::{Position, Report, visible};
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a grammar did not become a parser, or a file was not read or written.
#[non_exhaustive]
pub enum Error {
    /// The grammar is refused.
    Grammar(Diagnostics),
    /// A file could not be read.
    Read {
        /// The file.
        path: PathBuf,
        /// The reason.
        source: io::Error,
    },
    /// A file is neither UTF-8, nor UTF-16 with a byte-order mark.
    Encoding {
        /// The file.
        path: PathBuf,
        /// The bytes of text, once decoded, that come before the fault.
        offset: usize,
        /// The place of the fault.
        position: Position,
    },
    /// A file could not be written.
    Write {
        /// The file.
        path: PathBuf,
        /// The reason.
        source: io::Error,
    },
    /// A generated file is not what the grammar gives now.
    Stale {
        /// The file.
        path: PathBuf,
    },
}

impl Error {
    /// The error as the `ichor` command prints it.
    pub fn reports(&self) -> Vec<Report> {
        match self {
            Self::Grammar(diagnostics) => diagnostics.reports().collect(),
            other => vec![Report::error(other)],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |path: &Path| visible(&path.to_string_lossy());
        match self {
            Self::Grammar(diagnostics) => write!(f, "the grammar is refused\n\n{diagnostics}"),
            Self::Read { path, source } => write!(f, "cannot read {}: {source}", shown(path)),
            Self::Encoding { path, position, .. } => write!(
                f,
                "{}:{position}: these bytes are not text; save the file as UTF-8, or as UTF-16 \
                 with a byte-order mark",
                shown(path)
            ),
            Self::Write { path, source } => write!(f, "cannot write {}: {source}", shown(path)),
            Self::Stale { path } => {
                write!(f, "{} is not what the grammar gives; generate it again", shown(path))
            }
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show the snippets.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
