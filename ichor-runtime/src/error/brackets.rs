//! Finds the bracket, or the token that has pushed a mode, that an error shows to be unclosed.

use crate::Span;
use crate::input::Input;
use crate::lexer::{Cursor, LexerState};
use crate::plan::{ModeMove, Token, TokenKind};
use alloc::vec::Vec;

/// How many tokens after an error are searched for the closing bracket.
const REACH: usize = 256;
/// Without a lexer, how many bytes are searched each way.
const REACH_IN_BYTES: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(super) enum Bracket {
    /// With its closing bracket.
    Opens(char),
    Closes(char),
}

impl Bracket {
    /// Such tokens as `${` open too, but a string like `"{"` does not.
    pub fn of(text: &[u8]) -> Option<Self> {
        Some(match text {
            [b'('] | [b'$' | b'#' | b'@' | b'%', b'('] => Self::Opens(')'),
            [b'['] | [b'$' | b'#' | b'@' | b'%', b'['] => Self::Opens(']'),
            [b'{'] | [b'$' | b'#' | b'@' | b'%', b'{'] => Self::Opens('}'),
            &[closer @ (b')' | b']' | b'}')] => Self::Closes(closer.into()),
            _ => return None,
        })
    }
}

/// The brackets that are open at some place. It only moves forward, so all errors together read
/// the input twice.
#[derive(Clone, Default)]
pub(super) struct Brackets {
    /// In the draft.
    cursor: Cursor,
    /// Each with its closing bracket, the innermost last.
    open: Vec<(Span, char)>,
    /// The tokens that have pushed the open modes, each with the lexer's state after it.
    pushes: Vec<(Span, LexerState)>,
}

impl From<Cursor> for Brackets {
    fn from(cursor: Cursor) -> Self {
        Self { cursor, ..Self::default() }
    }
}

impl Brackets {
    /// The innermost open bracket at `offset`, if its closing one `is_expected` there, and either
    /// never comes or is the one that a repair `supplies`.
    pub fn unclosed(
        &mut self,
        input: &mut Input,
        offset: u32,
        is_expected: impl Fn(char) -> bool,
        supplies: Option<&str>,
    ) -> Option<Span> {
        ")]}".chars().find(|&closer| is_expected(closer))?;
        let bytes = input.source.as_bytes();
        let in_byte = |offset: usize| Some(Bracket::of(bytes.get(offset..=offset)?));
        let mut cursor = Cursor::default();
        let (opener, closer) = match input.is_scannerless() {
            true => innermost((0..offset as usize).rev().take(REACH_IN_BYTES), in_byte)?,
            false => {
                // The repair of this error may come before it, and move the draft's offsets there.
                // So only the way up to the last repair is kept.
                self.advance(input, 0);
                let mut ahead = self.clone();
                let innermost = ahead.advance(input, offset).last().copied()?;
                cursor = ahead.cursor;
                innermost
            }
        };
        let never_comes = match input.is_scannerless() {
            true => never_comes(closer, (offset as usize..).take(REACH_IN_BYTES).map(in_byte)),
            false => {
                let next = |_| {
                    let next = input.next(cursor);
                    cursor = next.after();
                    (next.token.kind != TokenKind::END).then(|| bracket(input, next.token))
                };
                never_comes(closer, (0..REACH).map(next))
            }
        };
        let is_supplied = supplies.is_some_and(|text| text.chars().eq([closer]));
        // One that a repair has supplied is not there to be pointed at.
        let is_written = matches!(Bracket::of(&bytes[opener.range()]), Some(Bracket::Opens(_)));
        (is_written && is_expected(closer) && (never_comes || is_supplied)).then_some(opener)
    }

    /// The token that has pushed the mode in which the source ends, at `offset`.
    pub fn unclosed_mode(&mut self, input: &mut Input, offset: u32) -> Option<Span> {
        (input.plan.automata.modes.len() > 1 && input.given.is_none()).then_some(())?;
        self.advance(input, 0);
        let mut ahead = self.clone();
        ahead.advance(input, offset);
        let &(opener, state) = ahead.pushes.last()?;
        // A push inside a segment has not been seen, and one that a repair has supplied is not there.
        (state == ahead.cursor.state && !opener.is_empty()).then_some(opener)
    }

    /// Moves up to `offset` in the source, and at least to the last repair. The turns of a list are
    /// taken to be balanced.
    fn advance(&mut self, input: &mut Input, offset: u32) -> &[(Span, char)] {
        let limit = input.edits().drafted(offset.max(input.edits().anchor().0));
        loop {
            while let Some(end) = input.skip_segment(self.cursor, limit) {
                self.cursor = end;
            }
            let next = input.next_as_taken(self.cursor);
            if next.token.kind == TokenKind::END || next.token.span.start >= limit {
                return &self.open;
            }
            match bracket(input, next.token) {
                Some(Bracket::Opens(closer)) => {
                    self.open.push((input.lexeme(next.token).span, closer))
                }
                Some(Bracket::Closes(_)) => drop(self.open.pop()),
                None => {}
            }
            for change in input.plan.vocabulary.kind(next.token.kind).moves.iter() {
                match change {
                    ModeMove::Push(_) => {
                        self.pushes.push((input.lexeme(next.token).span, next.state))
                    }
                    ModeMove::Pop => drop(self.pushes.pop()),
                }
            }
            // Lexed without the parser, a token may pass the place of an edit, and is then empty.
            let edit = input.edits().all().get(input.edits().count_before(self.cursor.offset));
            let after = Some(next.after())
                .filter(|_| next.token.kind != TokenKind::UNMATCHED || !next.token.span.is_empty());
            match after.or(edit.map(|edit| edit.from)).filter(|&after| after > self.cursor) {
                Some(after) => self.cursor = after,
                None => return &self.open,
            }
        }
    }
}

/// The bracket that a token of the draft is, if any.
fn bracket(input: &Input, token: Token) -> Option<Bracket> {
    let fixed =
        input.plan.schema.kind(input.plan.vocabulary.kind(token.kind).leaf).fixed_text.as_deref();
    Bracket::of(fixed.unwrap_or(input.lexeme(token).text).as_bytes())
}

/// The first of `offsets`, which go backward, that opens a bracket and has no closing one.
fn innermost(
    mut offsets: impl Iterator<Item = usize>,
    bracket: impl Fn(usize) -> Option<Option<Bracket>>,
) -> Option<(Span, char)> {
    let mut depth = 0;
    offsets.find_map(|offset| {
        match bracket(offset)?? {
            Bracket::Opens(closer) if depth == 0 => {
                return Some((Span::new(offset as u32, offset as u32 + 1), closer));
            }
            Bracket::Opens(_) => depth -= 1,
            Bracket::Closes(_) => depth += 1,
        }
        None
    })
}

/// Whether the end or another closing bracket comes before `closer`. An item of `None` is the end.
fn never_comes(closer: char, following: impl Iterator<Item = Option<Option<Bracket>>>) -> bool {
    let mut depth = 0;
    for next in following {
        match next {
            None => return true,
            Some(Some(Bracket::Closes(found))) if depth == 0 => return found != closer,
            Some(Some(Bracket::Closes(_))) => depth -= 1,
            Some(Some(Bracket::Opens(_))) => depth += 1,
            Some(None) => {}
        }
    }
    false
}
