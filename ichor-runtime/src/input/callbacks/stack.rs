//! The operations on the stack of remembered texts. They are callbacks that no program supplies.

use super::rule::Outcome;
use crate::input::Input;
use crate::lexer::Cursor;
use crate::lexer::texts::{List, Remembered, TextStack};
use crate::plan::{CallbackId, StackOperation};
use crate::{Span, visible};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// How many characters of the wanted text an error shows.
const SHOWN: usize = 40;

/// Carries out an operation at `start`.
pub(super) fn operate(
    input: &mut Input,
    (id, operation): (CallbackId, StackOperation),
    start: Cursor,
) -> Outcome {
    let mut stack = input.memory.texts.stack(start.state);
    let Some(wanted) = apply(input, (id, operation), start, &mut stack) else {
        return Outcome { result: Err((start, None)), seen: start };
    };
    let mut characters = wanted.iter().flat_map(|&entry| text_of(input, entry).chars());
    let mut offset = start.offset;
    let matches = characters.all(|character| {
        let is_next = input.character(offset) == Some(character);
        offset += if is_next { character.len_utf8() as u32 } else { 0 };
        is_next
    });
    let result = if matches {
        Ok(Cursor { offset, state: input.memory.texts.state(stack) })
    } else {
        let characters = wanted.iter().flat_map(|&entry| text_of(input, entry).chars());
        let shown: String = characters.take(SHOWN).collect();
        Err((start, Some(format!("expected `{}`", visible(&shown)))))
    };
    Outcome { result, seen: start.moved_to(offset) }
}

/// Changes `stack`, and gives the entries whose texts must come next. `None` if it lacks some.
fn apply(
    input: &mut Input,
    (id, operation): (CallbackId, StackOperation),
    at: Cursor,
    stack: &mut TextStack,
) -> Option<Vec<Remembered>> {
    let offset = input.edits.source_offset(at.offset, false);
    let texts = &mut input.memory.texts;
    let mut wanted = Vec::new();
    match operation {
        StackOperation::Mark => {
            stack.marks = texts.push(stack.marks, Remembered::Source(Span::new(offset, offset)));
        }
        StackOperation::Push => {
            let (Remembered::Source(mark), marks) = texts.pop(stack.marks)? else { return None };
            let text = Remembered::Source(Span::new(mark.start.min(offset), offset));
            *stack = TextStack { texts: texts.push(stack.texts, text), marks };
        }
        StackOperation::PushLiteral => {
            stack.texts = texts.push(stack.texts, Remembered::Literal(id))
        }
        StackOperation::StartTurn => {
            stack.marks = texts.push(stack.marks, Remembered::Turn(offset, stack.texts));
        }
        StackOperation::EndTurn => {
            let (Remembered::Turn(start, before), marks) = texts.pop(stack.marks)? else {
                return None;
            };
            stack.marks =
                (offset > start || texts.is_below(stack.texts, before)).then_some(marks)?;
        }
        StackOperation::Drop => stack.texts = texts.pop(stack.texts)?.1,
        StackOperation::Peek | StackOperation::Pop => {
            let (top, below) = texts.pop(stack.texts)?;
            stack.texts = if operation == StackOperation::Pop { below } else { stack.texts };
            wanted.push(top);
        }
        StackOperation::PeekAll => wanted.extend(texts.entries(stack.texts)),
        StackOperation::PopAll => {
            wanted.extend(texts.entries(core::mem::take::<List>(&mut stack.texts)))
        }
        StackOperation::PeekSlice(start, end) => {
            wanted.extend(texts.entries(stack.texts));
            wanted.reverse();
            let length = wanted.len();
            let index = |written: i32| match usize::try_from(written) {
                Ok(index) => (index <= length).then_some(index),
                Err(_) => length.checked_sub(written.unsigned_abs() as usize),
            };
            let (start, end) = (index(start)?, end.map_or(Some(length), index)?);
            wanted.truncate(end);
            wanted.drain(..start.min(end));
        }
    }
    Some(wanted)
}

pub(super) fn text_of<'a>(input: &Input<'a>, entry: Remembered) -> &'a str {
    match entry {
        Remembered::Source(span) => input.source.get(span.range()).unwrap_or_default(),
        Remembered::Literal(id) => &input.plan.vocabulary.callbacks[id.index()].names[0],
        Remembered::Turn(..) => "",
    }
}
