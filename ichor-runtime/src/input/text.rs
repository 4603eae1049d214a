//! The characters of the draft, for a grammar without a lexer.

use super::Input;
use crate::lexer::Scanner;
use crate::plan::PatternId;
use alloc::borrow::Cow;
use alloc::string::String;

/// How much text after an edit a pattern is first tried on.
const MARGIN: u32 = 64;

impl<'a> Input<'a> {
    /// The character at `offset`, unless that is the end.
    #[inline]
    pub(crate) fn character(&self, offset: u32) -> Option<char> {
        self.note_read(offset, offset as usize + 1);
        match self.edits.is_empty() {
            true => self.source[offset as usize..].chars().next(),
            false => self.stretch(offset).chars().next(),
        }
    }

    /// The text from `offset` up to the next place where an edit or one of its pieces starts or ends.
    fn stretch(&self, offset: u32) -> &'a str {
        let index = self.edits.count_before(offset);
        let start = offset.wrapping_add(self.edits.shift(index)) as usize;
        let Some(next) = self.edits.all().get(index) else { return &self.source[start..] };
        let Some(mut taken) = offset.checked_sub(next.span.start).map(|taken| taken as usize)
        else {
            return &self.source[start..next.edit.skipped.start as usize];
        };
        for text in next.edit.pieces.iter().filter_map(|piece| piece.text) {
            match taken.checked_sub(text.len()) {
                Some(more) => taken = more,
                None => return &text[taken..],
            }
        }
        ""
    }

    /// Adds the text from `start` to about `end` to `text`, and says whether that was all the rest.
    pub(crate) fn copy(&self, mut start: u32, end: u32, text: &mut String) -> bool {
        while start < end {
            let stretch = self.stretch(start);
            let wanted = &stretch[..stretch.ceil_char_boundary((end - start) as usize)];
            if wanted.is_empty() {
                return true;
            }
            text.push_str(wanted);
            start += wanted.len() as u32;
        }
        false
    }

    /// All the text from `start` on.
    pub(crate) fn text_from(&self, start: u32) -> Cow<'a, str> {
        if self.edits.is_empty() {
            return Cow::Borrowed(&self.source[start as usize..]);
        }
        let mut text = String::new();
        self.copy(start, u32::MAX, &mut text);
        Cow::Owned(text)
    }

    /// The end of the match of `pattern` at `start`.
    pub(crate) fn match_pattern(&mut self, pattern: PatternId, start: u32) -> Option<u32> {
        let index = self.edits.count_before(start);
        let next = self.edits.all().get(index).map(|next| (next.span, next.edit.skipped.start));
        if next.is_none_or(|(span, _)| start < span.start) {
            let shift = self.edits.shift(index);
            let earlier = core::mem::take(&mut self.scanner.examined);
            let end = self.scanner.matches(pattern, start.wrapping_add(shift) as usize);
            let is_clear = next.is_none_or(|(_, edit)| self.scanner.examined <= edit as usize);
            self.note_read(start, self.scanner.examined);
            let end = end.filter(|_| !self.is_open(self.scanner.examined));
            self.scanner.examined = self.scanner.examined.max(earlier);
            if is_clear {
                return end.map(|end| (end as u32).wrapping_sub(shift));
            }
        }
        // The match meets an edit. A first character keeps `@bof` from holding where it should not.
        let lead = usize::from(start > 0);
        let mut end = next.map_or(start, |(span, _)| span.end).saturating_add(MARGIN);
        loop {
            let mut text = String::from(&" "[..lead]);
            let is_all = self.copy(start, end, &mut text);
            let mut scanner = Scanner::new(self.plan, &text, self.options.max_depth);
            let found = scanner.matches(pattern, lead);
            if is_all || scanner.examined <= text.len() {
                return found.map(|found| start + (found - lead) as u32);
            }
            end = end.saturating_add(end - start);
        }
    }

    /// The end of what `measure` takes at `start`, which sees only the source and so no edit.
    pub(crate) fn match_in_source(
        &mut self,
        start: u32,
        measure: impl FnOnce(&mut Self, usize) -> Option<usize>,
    ) -> Option<u32> {
        let index = self.edits.count_before(start);
        let limit = self.edits.all().get(index).map_or(u32::MAX, |next| next.span.start);
        let shift = self.edits.shift(index);
        let end = measure(self, (start < limit).then_some(start.wrapping_add(shift))? as usize)?;
        Some((end as u32).wrapping_sub(shift)).filter(|&end| end <= limit)
    }
}
