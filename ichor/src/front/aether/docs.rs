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
