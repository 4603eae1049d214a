//! A file without syntax errors, as items made of tokens that carry their comments.

use crate::front::aether::lexer::{Symbol, head_length, tokenize};
use crate::front::aether::pragma::PRAGMAS;
use ichor_ir::FileId;

/// A token, with all that lies between it and the one before.
pub(super) struct Piece<'a> {
    pub symbol: Symbol,
    pub text: &'a str,
    pub comments: Vec<Comment<'a>>,
    pub after_blank_line: bool,
    /// Whether it stands directly after the token before, with no space.
    pub is_glued: bool,
}

pub(super) struct Comment<'a> {
    pub text: &'a str,
    /// Whether it ends the line of the token before.
    pub is_trailing: bool,
    pub after_blank_line: bool,
}

/// A part of a file that starts a line.
pub(super) struct Item<'a> {
    pub sort: Sort,
    pub pieces: Vec<Piece<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Pragma,
    Definition,
    Keywords,
    /// From `@mode` to its `{`.
    ModeStart,
    ModeEnd,
    /// No text: it holds the last comments.
    End,
}

impl Item<'_> {
    /// The pieces of a definition that stand before its `:=` or `|=`.
    pub fn head(&self) -> &[Piece<'_>] {
        let is_sign = |piece: &Piece| matches!(piece.symbol, Symbol::Define | Symbol::Extend);
        &self.pieces[..self.pieces.iter().position(is_sign).unwrap_or(1)]
    }

    pub fn starts_paragraph(&self) -> bool {
        let first = &self.pieces[0];
        first.after_blank_line || first.comments.iter().any(|comment| comment.after_blank_line)
    }
}

pub(super) fn items(text: &str) -> Vec<Item<'_>> {
    let mut items: Vec<Item> = Vec::new();
    let mut pieces = pieces(text).into_iter();
    let mut in_count = false;
    // How many parentheses are open, while inside `@hint(…)`.
    let mut hint_depth = None;
    while let Some(mut piece) = pieces.next() {
        let ahead = pieces.as_slice().iter().map(|next| next.symbol);
        let next = ahead.clone().next();
        let starts_head = head_length([piece.symbol].into_iter().chain(ahead)).is_some();
        let current = items.last().map(|item| item.sort);
        let last = items.last().and_then(|item| item.pieces.last()).map_or("", |last| last.text);
        in_count |= piece.symbol == Symbol::OpenBrace && next == Some(Symbol::Number);
        hint_depth = match piece.text {
            "@hint" => Some(0_u32),
            "(" => hint_depth.map(|depth| depth + 1),
            ")" => hint_depth.map(|depth| depth - 1).filter(|&depth| depth > 0),
            _ => hint_depth,
        };
        let is_hint_value = last == ":" && hint_depth.is_some();
        piece.is_glued = in_count
            || piece.symbol == Symbol::CloseAngle
            || (!is_hint_value && is_glued(last, piece.text));
        let sort = match piece.symbol {
            Symbol::End => Some(Sort::End),
            _ if matches!(last, "@override" | "^") => None,
            _ if starts_head || piece.text == "@override" => Some(Sort::Definition),
            Symbol::CloseBrace if std::mem::take(&mut in_count) => None,
            Symbol::CloseBrace if current != Some(Sort::Keywords) => Some(Sort::ModeEnd),
            _ if piece.text == "@keywords" => Some(Sort::Keywords),
            _ if piece.text == "@mode" => Some(Sort::ModeStart),
            _ => PRAGMAS.contains(&piece.text).then_some(Sort::Pragma),
        };
        match (sort, items.last_mut()) {
            (None, Some(item)) => item.pieces.push(piece),
            _ => items.push(Item { sort: sort.unwrap_or(Sort::Pragma), pieces: vec![piece] }),
        }
    }
    items.iter_mut().for_each(tidy);
    items
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut comments) = (Vec::new(), Vec::new());
    let mut end = 0;
    for lexeme in tokenize(text, FileId::MAIN) {
        let (symbol, range) = (lexeme.symbol, lexeme.span.range());
        let gap = &text[end..range.start];
        let line_breaks = gap.matches(['\n', '\r']).count() - gap.matches("\r\n").count();
        let (is_trailing, after_blank_line) = (end > 0 && line_breaks == 0, line_breaks > 1);
        end = range.end;
        if symbol == Symbol::Comment {
            comments.push(Comment { text: text[range].trim_end(), is_trailing, after_blank_line });
        } else {
            let comments = std::mem::take(&mut comments);
            pieces.push(Piece { comments, after_blank_line, ..Piece::new(symbol, &text[range]) });
        }
    }
    pieces.push(Piece { comments, ..Piece::new(Symbol::End, "") });
    pieces
}

impl<'a> Piece<'a> {
    pub fn new(symbol: Symbol, text: &'a str) -> Self {
        Self { symbol, text, comments: Vec::new(), after_blank_line: false, is_glued: false }
    }

    pub fn opens(&self) -> bool {
        matches!(self.symbol, Symbol::OpenParen | Symbol::OpenAngle)
    }

    pub fn closes(&self) -> bool {
        matches!(self.symbol, Symbol::CloseParen | Symbol::CloseAngle)
    }

    pub fn is_separator(&self) -> bool {
        matches!(self.symbol, Symbol::Bar | Symbol::Greater)
    }
}

fn is_glued(before: &str, text: &str) -> bool {
    matches!(before, "(" | "~" | "&" | "!" | "$" | ":" | "<" | "^")
        || matches!(text, ")" | "*" | "+" | "?" | "," | ":" | "<" | "^")
        || (text == "("
            && matches!(
                before,
                "@push"
                    | "@refine"
                    | "@error"
                    | "@native"
                    | "@hint"
                    | "@indent"
                    | "@samecol"
                    | "@level"
            ))
}

/// Drops the marks that mean nothing, and moves comments to where a line may break.
fn tidy(item: &mut Item) {
    let body = item.head().len() + 1;
    let pieces = &mut item.pieces;
    if item.sort == Sort::Definition && pieces[body].symbol == Symbol::Bar {
        let bar = pieces.remove(body);
        pieces[body].comments.splice(..0, bar.comments);
    }
    for index in 1..pieces.len() {
        let [before, piece] = &mut pieces[index - 1..=index] else { continue };
        if before.is_separator() {
            before.comments.append(&mut piece.comments);
        } else if before.symbol == Symbol::Comma {
            piece.comments.splice(..0, before.comments.drain(..));
        }
    }
    if item.sort == Sort::Keywords && pieces[pieces.len() - 2].symbol == Symbol::Comma {
        pieces.remove(pieces.len() - 2);
    }
}
