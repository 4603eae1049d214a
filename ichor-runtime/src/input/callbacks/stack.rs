//! The operations on the stack of remembered texts. They are callbacks that no program supplies.

use super::rule::{Outcome, Reason};
use crate::Span;
use crate::input::Input;
use crate::lexer::{Cursor, Remembered, TextId, TextStack};
use crate::plan::{CallbackId, StackOperation};
use alloc::string::String;
use alloc::vec::Vec;

/// The longest text that is remembered with a repair in it. Each trial of a repair makes a copy.
const MAX_REPAIRED: usize = 1 << 10;

/// Carries out an operation at `start`.
pub(super) fn operate(
    input: &mut Input,
    (id, operation): (CallbackId, StackOperation),
    start: Cursor,
) -> Outcome {
    let mut stacks = input.memory.lexer.modes.texts.stacks_of(start.state);
    let Some(wanted) = apply(input, (id, operation), start, &mut stacks) else {
        return Outcome { result: Err((start, None)), seen: start };
    };
    let mut offset = start.offset;
    for text in wanted {
        let at = start.moved_to(offset);
        let matches = input.remembered_text(text).chars().all(|character| {
            let is_next = input.character(offset) == Some(character);
            offset += if is_next { character.len_utf8() as u32 } else { 0 };
            is_next
        });
        if !matches {
            let result = Err((at, Some(Reason::Text(text))));
            return Outcome { result, seen: start.moved_to(offset) };
        }
    }
    let end = Cursor { offset, state: input.memory.lexer.modes.texts.state_of(stacks) };
    Outcome { result: Ok(end), seen: start.moved_to(offset) }
}

/// Changes the stack and its marks, and gives the texts that must come next. `None` if it lacks some.
fn apply(
    input: &mut Input,
    (id, operation): (CallbackId, StackOperation),
    at: Cursor,
    (stack, marks): &mut (TextStack, TextStack),
) -> Option<Vec<TextId>> {
    let offset = at.offset;
    let texts = &mut input.memory.lexer.modes.texts;
    let mut wanted = Vec::new();
    match operation {
        StackOperation::Mark => {
            *marks = texts.push(*marks, Remembered::Mark(offset, TextStack::default()))
        }
        StackOperation::StartTurn => *marks = texts.push(*marks, Remembered::Mark(offset, *stack)),
        StackOperation::Push | StackOperation::PushPlace | StackOperation::EndTurn => {
            let (Remembered::Mark(start, before), outer) = texts.pop(*marks)? else { return None };
            let span = Span::new(start.min(offset), offset);
            *marks = outer;
            if operation == StackOperation::EndTurn {
                (offset > start || texts.cells(before).any(|it| it.1 == *stack)).then_some(())?
            } else {
                *stack = push(input, *stack, span, operation == StackOperation::PushPlace)?;
            }
        }
        StackOperation::PushLiteral => {
            *stack =
                texts.push_text(*stack, 0, &input.plan.vocabulary.callbacks[id.index()].names[0]);
        }
        StackOperation::Drop => *stack = texts.pop(*stack)?.1,
        StackOperation::Peek | StackOperation::Pop => {
            wanted.push(texts.entries(*stack).next()?.1);
            *stack = if operation == StackOperation::Pop { texts.pop(*stack)?.1 } else { *stack };
        }
        StackOperation::PeekAll | StackOperation::PopAll => {
            wanted.extend(texts.entries(*stack).map(|entry| entry.1));
            *stack =
                if operation == StackOperation::PopAll { TextStack::default() } else { *stack };
        }
        StackOperation::PeekSlice(start, end) => {
            wanted.extend(texts.entries(*stack).map(|entry| entry.1));
            wanted.reverse();
            let range = StackOperation::slice(start, end, wanted.len())?;
            wanted.truncate(range.end);
            wanted.drain(..range.start);
        }
    }
    Some(wanted)
}

/// `stack` with the text that the draft has at `span`. One that is `only_read` need not be copied.
fn push(input: &mut Input, stack: TextStack, span: Span, only_read: bool) -> Option<TextStack> {
    let next_edit = input.edits.all().get(input.edits.count_before(span.start));
    let is_repaired = next_edit.is_some_and(|edit| edit.span.start < span.end);
    if is_repaired && span.range().len() <= MAX_REPAIRED {
        let mut text = String::new();
        input.copy(span.start, span.end, &mut text);
        return Some(input.memory.lexer.modes.texts.push_text(stack, 0, &text));
    }
    let (span, texts) = (input.edits.source_span(span), &mut input.memory.lexer.modes.texts);
    Some(match only_read {
        true => texts.push(stack, Remembered::Source(span)),
        false => texts.push_text(stack, 0, input.source.get(span.range())?),
    })
}
