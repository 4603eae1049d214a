//! The off-side rule: block structure from indentation.

use std::fmt;
use std::iter::{once, repeat_n};
use std::ops::Range;

/// Says which NEWLINE, INDENT and DEDENT tokens to put between the tokens of a text.
///
/// Show it each token that is not trivia, in order. So blank lines and comments do not count, nor
/// do line breaks inside a token or between brackets. The first line sets the outermost level, so a
/// text may be indented as a whole. Indentation is compared as text: a tab has no width to guess.
///
/// ```
/// use ichor_toolkit::{Layout, Marker::*};
///
/// let mut layout = Layout::new("a\n  b c\nd");
/// assert_eq!(layout.before(0..1)?, []);
/// assert_eq!(layout.before(4..5)?, [Newline, Indent]);
/// assert_eq!(layout.before(6..7)?, []);
/// assert_eq!(layout.before(8..9)?, [Newline, Dedent]);
/// assert_eq!(layout.finish(), [Newline]);
/// # Ok::<(), ichor_toolkit::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout<'a> {
    source: &'a str,
    /// The indentation of each open block, outermost first. Each is a prefix of the next.
    levels: Vec<&'a str>,
    previous_end: usize,
    open_brackets: usize,
}

/// A token that [`Layout`] adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    /// Ends a line that has tokens.
    Newline,
    /// Opens a block, after the `Newline` of the line before.
    Indent,
    /// Closes a block, after the `Newline` of its last line.
    Dedent,
}

impl<'a> Layout<'a> {
    /// The layout of `source`, before its first token.
    pub fn new(source: &'a str) -> Self {
        Self { source, levels: Vec::new(), previous_end: 0, open_brackets: 0 }
    }

    /// The markers that go before the next token, which has this byte range.
    ///
    /// # Errors
    ///
    /// If the token starts a line whose indentation fits no open block. That line then counts for
    /// nothing, and the calls may go on.
    pub fn before(&mut self, token: Range<usize>) -> Result<Vec<Marker>, LayoutError> {
        let gap_start = std::mem::replace(&mut self.previous_end, token.end);
        let gap = self.source.get(gap_start..token.start).unwrap_or_default();
        let line = match gap.rsplit_once(['\n', '\r']) {
            Some((_, line)) if self.open_brackets == 0 => line,
            None if self.levels.is_empty() => gap.trim_start_matches('\u{feff}'),
            _ => return Ok(Vec::new()),
        };
        let indentation = &line[..line.len() - line.trim_start().len()];
        let start = token.start - line.len();
        let span = start..start + indentation.len();

        let Some(&current) = self.levels.last() else {
            self.levels.push(indentation);
            return Ok(Vec::new());
        };
        if indentation.len() > current.len() && indentation.starts_with(current) {
            self.levels.push(indentation);
            return Ok(vec![Marker::Newline, Marker::Indent]);
        }
        if !current.starts_with(indentation) {
            return Err(LayoutError::MixedIndentation(span));
        }
        match self.levels.binary_search_by_key(&indentation.len(), |level| level.len()) {
            Ok(level) => Ok(self.close_blocks_inside(level)),
            Err(_) => Err(LayoutError::InconsistentDedent(span)),
        }
    }

    /// Notes that the latest token opens a bracket: lines are joined until it is closed.
    pub fn open_bracket(&mut self) {
        self.open_brackets += 1;
    }

    /// Notes that the latest token closes a bracket. One too many is left for the parser to report.
    pub fn close_bracket(&mut self) {
        self.open_brackets = self.open_brackets.saturating_sub(1);
    }

    /// The markers that go after the last token, whether or not the text ends with a line break.
    pub fn finish(mut self) -> Vec<Marker> {
        if self.levels.is_empty() { Vec::new() } else { self.close_blocks_inside(0) }
    }

    fn close_blocks_inside(&mut self, level: usize) -> Vec<Marker> {
        let closed = self.levels.drain(level + 1..).len();
        once(Marker::Newline).chain(repeat_n(Marker::Dedent, closed)).collect()
    }
}

/// A line's indentation, whose byte range this holds, fits no open block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LayoutError {
    /// It is less than that of the line before, but not that of an enclosing block.
    InconsistentDedent(Range<usize>),
    /// It has a tab where the block has a space, or the reverse.
    MixedIndentation(Range<usize>),
}

impl LayoutError {
    /// The byte range of the indentation.
    pub fn span(&self) -> Range<usize> {
        let (Self::InconsistentDedent(span) | Self::MixedIndentation(span)) = self;
        span.clone()
    }
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InconsistentDedent(_) => "this line's indentation matches no enclosing block",
            Self::MixedIndentation(_) => {
                "this line is indented with other characters than its block: tabs and spaces differ"
            }
        })
    }
}

impl std::error::Error for LayoutError {}
