//! The comments that document a grammar and its definitions.

use super::cursor::Parser;
use super::lexer::Lexeme;

impl Parser<'_> {
    /// The comment lines directly above the next token.
    pub fn docs(&self) -> String {
        let mut below = self.peek().span.start as usize;
        let before = self.comments.partition_point(|it| (it.span.start as usize) < below);
        let is_attached = |comment: &&Lexeme| {
            let range = comment.span.range();
            let attached = is_one_line_break(&self.source[range.end..below])
                && matches!(
                    self.source[..range.start].trim_end_matches([' ', '\t']).chars().next_back(),
                    None | Some('\n' | '\r')
                );
            below = range.start;
            attached
        };
        let count = self.comments[..before].iter().rev().take_while(is_attached).count();
        self.prose(&self.comments[before - count..before])
    }

    /// Adds to `docs` the comments in the definition just read, which began at `start`, and the one
    /// that ends its last line.
    pub fn add_inner_docs(&self, start: u32, docs: &mut String) {
        let end = self.lexemes[self.position - 1].span.end;
        let before = |offset| self.comments.partition_point(|it| it.span.start < offset);
        let ends_the_line = self.comments.get(before(end)).is_some_and(|next| {
            self.source[end as usize..next.span.start as usize]
                .bytes()
                .all(|it| b" \t".contains(&it))
        });
        let inner = &self.comments[before(start)..before(end) + usize::from(ends_the_line)];
        if self.has_inner_docs && !inner.is_empty() {
            docs.extend((!docs.is_empty()).then_some('\n'));
            docs.push_str(&self.prose(inner));
        }
    }

    /// The comments before the first token.
    pub fn head_docs(&self) -> String {
        let first = self.lexemes[0].span.start;
        self.prose(&self.comments[..self.comments.partition_point(|it| it.span.start < first)])
    }

    fn prose(&self, comments: &[Lexeme]) -> String {
        let line = |&comment: &Lexeme| {
            let text = self.text(comment).trim_start_matches(';');
            text.strip_prefix(' ').unwrap_or(text).trim_end()
        };
        comments.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

fn is_one_line_break(gap: &str) -> bool {
    matches!(gap.trim_end_matches([' ', '\t']), "\n" | "\r\n" | "\r")
}
