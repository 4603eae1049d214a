//! An input of any length, parsed as it comes, one item at a time.
//!
//! A stream parses its buffer as a text that is cut short, hands over the items that are final, and
//! cuts the turns of lists that held them out of the buffer. What is left is again the start of a
//! text of the language, and a short one: the way down from the root, and the item that is open.

mod driver;
mod item;
mod places;
mod resume;
mod resync;
mod round;
mod trial;
mod wanted;

pub use item::{Item, StreamError};

use crate::plan::{CallbackRole, RuleId};
use crate::tree::builder::Record;
use crate::{ErrorKind, Node, Options, Parser, Setup, Span, SyntaxError, Tree, UnknownRule};
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::fmt;
use places::Places;
use round::Frontier;
use wanted::Wanted;

/// How much new text one round takes, unless the buffer is longer already.
const ROUND_BYTES: usize = 1 << 20;

type MaybeTree<'s> = Option<Tree<'s>>;

self_cell::self_cell!(
    struct Buffer {
        owner: Vec<u8>,
        #[covariant]
        dependent: MaybeTree,
    }
);

/// Hands over each outermost node of one rule, as soon as no later input can change it.
/// [`Parser::stream`] gives one.
///
/// ```
/// use ichor_runtime::{Parser, StreamError};
///
/// fn count_rows(csv: &Parser, mut file: impl std::io::Read) -> Result<u64, StreamError> {
///     let (mut stream, mut count) = (csv.stream("row").expect("a rule of the grammar"), 0);
///     while let Some(item) = stream.read_item(&mut file) {
///         count += u64::from(!item?.node().text().is_empty());
///     }
///     Ok(count)
/// }
/// ```
pub struct Stream {
    parser: Parser,
    rule: RuleId,
    options: Options,
    wanted: Wanted,
    /// What has been fed, and is not in the buffer yet.
    fed: VecDeque<u8>,
    is_finished: bool,
    buffer: Buffer,
    places: Places,
    /// How much of the buffer the last round has seen.
    seen: usize,
    /// The most new text for the next round.
    stride: usize,
    /// How much a reader gave last time.
    #[cfg(feature = "std")]
    last_read: usize,
    state: State,
    /// What the last round has found, and [`Self::next_item`] has yet to give.
    due: VecDeque<u32>,
    error: Option<StreamError>,
    frontier: Frontier,
    cuts: Vec<Span>,
    /// The offset in the input after the last item that has been due.
    handed: u64,
    /// The offset in the input after the last cut for an error.
    dropped: u64,
    /// The offset in the input after the start of the last error.
    reported: u64,
    memory: Vec<Record>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Going,
    /// After an error at this offset of the buffer, and waiting for so many bytes more.
    Resuming(usize, usize),
    Ended,
}

impl Parser {
    /// A stream of the outermost nodes of the rule, `->` alternative or token of this name.
    ///
    /// # Errors
    /// If no node has that name.
    pub fn stream(&self, name: &str) -> Result<Stream, UnknownRule> {
        self.setup().stream(name)
    }
}

impl Setup<'_> {
    /// As [`Parser::stream`]. The stream keeps the start rule and the limits.
    ///
    /// # Errors
    /// If no node has that name.
    pub fn stream(&self, name: &str) -> Result<Stream, UnknownRule> {
        let wanted = Wanted::named(&self.parser.plan.schema, name)?;
        let (fed, due, error, frontier, cuts, memory) = Default::default();
        let mut stream = Stream {
            parser: self.parser.clone(),
            rule: self.rule,
            options: self.options.clone(),
            wanted,
            is_finished: false,
            buffer: Buffer::new(Vec::new(), |_| None),
            places: Places::new(self.parser.plan.vocabulary.bytes),
            seen: 0,
            stride: ROUND_BYTES,
            #[cfg(feature = "std")]
            last_read: 0,
            state: State::Going,
            handed: 0,
            dropped: 0,
            reported: 0,
            fed,
            due,
            error,
            frontier,
            cuts,
            memory,
        };
        if !self.parser.plan.vocabulary.callbacks.is_empty() {
            let mut roles = self.parser.plan.vocabulary.callbacks.iter().map(|it| it.role);
            let message = match roles.all(|role| matches!(role, CallbackRole::Stack(_))) {
                true => "a grammar that uses pest's stack cannot be streamed",
                false => {
                    "a grammar with callbacks cannot be streamed: they may read any of the input"
                }
            };
            stream.stop(0, SyntaxError::without_place(ErrorKind::Usage, message.into()));
        }
        Ok(stream)
    }
}

impl Stream {
    /// Adds a chunk of the input, which may end anywhere, even inside a character.
    pub fn feed(&mut self, chunk: &[u8]) {
        if !self.is_finished && self.state != State::Ended {
            self.fed.extend(chunk);
        }
    }

    /// Says that all the input has been fed.
    pub fn finish(&mut self) {
        self.is_finished = true;
    }

    /// The next item or error. `None` if that takes more input or, after [`Self::finish`], at the end.
    ///
    /// After an error it goes on with the next sound item, if it can find one.
    pub fn next_item(&mut self) -> Option<Result<Item<'_>, StreamError>> {
        self.advance();
        self.take_due()
    }

    /// Whether it has nothing more to give, and so no use for more input.
    pub fn has_ended(&self) -> bool {
        self.state == State::Ended && self.due.is_empty() && self.error.is_none()
    }

    /// [`Self::next_item`], with the input from `reader`. `None` only at the end.
    #[cfg(feature = "std")]
    pub fn read_item(
        &mut self,
        reader: &mut impl std::io::Read,
    ) -> Option<Result<Item<'_>, StreamError>> {
        while !self.advance() && self.state != State::Ended {
            let mut buffer = self.take_buffer();
            buffer.extend(self.fed.drain(..));
            let start = buffer.len();
            // Zeroing a large chunk for a reader that gives little would cost more than the parse.
            buffer.resize(start + (2 * self.last_read).clamp(1 << 13, ROUND_BYTES), 0);
            let outcome = reader.read(&mut buffer[start..]);
            self.last_read = *outcome.as_ref().unwrap_or(&0);
            buffer.truncate(start + self.last_read);
            self.buffer = Buffer::new(buffer, |_| None);
            match outcome {
                Ok(0) => self.finish(),
                Err(error) if error.kind() != std::io::ErrorKind::Interrupted => {
                    return Some(Err(StreamError::Read(error)));
                }
                _ => {}
            }
        }
        self.take_due()
    }

    #[inline]
    fn take_due(&mut self) -> Option<Result<Item<'_>, StreamError>> {
        let Some(index) = self.due.pop_front() else { return self.error.take().map(Err) };
        let node = Node { tree: self.buffer.borrow_dependent().as_ref()?, index };
        Some(Ok(Item { node, places: &self.places }))
    }

    /// Parses until something is due, and says whether it is.
    #[inline]
    fn advance(&mut self) -> bool {
        while self.due.is_empty() && self.error.is_none() {
            if self.state == State::Ended || !self.run_round() {
                return false;
            }
        }
        true
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let buffered = self.buffer.borrow_owner().len() + self.fed.len();
        f.debug_struct("Stream").field("buffered", &buffered).finish_non_exhaustive()
    }
}

/// For tests: how many bytes a stream holds.
pub fn held_by(stream: &Stream) -> usize {
    stream.buffer.borrow_owner().len() + stream.fed.len()
}
