//! The files that a grammar was read from, and places in them.

use std::num::NonZeroU32;
use std::ops::Range;

/// A file among [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

impl FileId {
    /// The grammar's own file. Any others only supply what it lacks.
    pub const MAIN: Self = Self(0);

    /// Whether this is [`Self::MAIN`].
    pub fn is_main(self) -> bool {
        self == Self::MAIN
    }
}

/// One expansion of a rule or token with parameters, for one list of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExpansionId(NonZeroU32);

impl ExpansionId {
    /// The expansion with this index, from 0.
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Its index.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A range of bytes in a grammar file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
    /// Inside the compiler, the expansion that holds this copy of the text. Otherwise `None`.
    pub expansion: Option<ExpansionId>,
}

impl Span {
    /// The span of `range` in `file`.
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32, expansion: None }
    }

    /// The place in the file, whichever expansion holds it.
    pub fn written(self) -> Self {
        Self { expansion: None, ..self }
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        if last.file == self.file { Self { end: last.end.max(self.start), ..self } } else { self }
    }

    /// The offsets, for slicing.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One grammar file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path that diagnostics show.
    pub path: String,
    /// The decoded text, without a byte-order mark. Line ends are as they were saved.
    pub text: String,
}

/// The files of one grammar.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<SourceFile>);

impl Sources {
    /// Adds a file. The first is [`FileId::MAIN`].
    pub fn add(&mut self, path: impl Into<String>, text: &str) -> FileId {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
        self.0.push(SourceFile { path: path.into(), text });
        FileId(self.0.len() as u32 - 1)
    }

    /// The file with this id.
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.0[id.0 as usize]
    }

    /// The text under `span`.
    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// All files, the main one first.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.0)
    }
}
