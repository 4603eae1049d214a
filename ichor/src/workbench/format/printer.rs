//! Puts items on lines.

use super::pieces::{Item, Piece, Sort};
use crate::front::aether::lexer::Symbol;

const WIDTH: usize = 100;
const INDENT: usize = 2;
/// A longer name does not push the others' `:=` along.
const WIDEST_NAME: usize = 32;
/// However deep the groups, a line starts no further right.
const DEEPEST_COLUMN: usize = 60;

pub(super) fn print(items: &[Item]) -> String {
    let mut printer = Printer { lines: Vec::new(), column: 0, is_fresh: true, arrows: Vec::new() };
    let (mut indent, mut previous) = (0, None);
    let same_paragraph = |one: &Item, next: &Item| {
        one.sort == Sort::Definition && next.sort == Sort::Definition && !next.starts_paragraph()
    };
    for paragraph in items.chunk_by(same_paragraph) {
        let names = paragraph.iter().map(|item| width(item.head()));
        let name_width = names.filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0);
        for item in paragraph {
            printer.gap_before(item, previous, indent);
            indent = if item.sort == Sort::ModeEnd { 0 } else { indent };
            printer.item(item, indent, name_width);
            indent = if item.sort == Sort::ModeStart { INDENT } else { indent };
            previous = Some(item.sort);
        }
    }
    printer.lines.iter().flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect()
}

struct Printer {
    lines: Vec<String>,
    column: usize,
    /// Whether the next piece needs no space before it.
    is_fresh: bool,
    /// The line, byte offset and column of each `->` of the item at hand.
    arrows: Vec<(usize, usize, usize)>,
}

impl Printer {
    fn start_line(&mut self, indent: usize) {
        self.column = indent.min(DEEPEST_COLUMN);
        self.lines.push(" ".repeat(self.column));
        self.is_fresh = true;
    }

    fn write(&mut self, text: &str, is_glued: bool) {
        let space = if is_glued || self.is_fresh { "" } else { " " };
        self.lines.last_mut().expect("each item starts a line").extend([space, text]);
        self.column += space.len() + text.chars().count();
        self.is_fresh = false;
    }

    /// Writes the comments and blank lines above an item.
    fn gap_before(&mut self, item: &Item, previous: Option<Sort>, indent: usize) {
        let first = &item.pieces[0];
        let ends_head = previous == Some(Sort::Pragma) && item.sort != Sort::Pragma;
        // For the first line of the gap, whether a blank line is settled whatever was written.
        let mut settled = match previous {
            None | Some(Sort::ModeStart) => Some(false),
            _ => ends_head.then_some(true),
        };
        for comment in &first.comments {
            if !comment.is_trailing {
                if settled.take().unwrap_or(comment.after_blank_line) {
                    self.start_line(0);
                }
                self.start_line(indent);
            }
            self.write(comment.text, false);
        }
        if !matches!(item.sort, Sort::ModeEnd | Sort::End)
            && settled.unwrap_or(first.after_blank_line)
        {
            self.start_line(0);
        }
    }

    fn item(&mut self, item: &Item, indent: usize, name_width: usize) {
        let [first, rest @ ..] = &item.pieces[..] else { return };
        if item.sort == Sort::End {
            return;
        }
        self.start_line(indent);
        self.write(first.text, false);
        match item.sort {
            Sort::Definition => {
                let (head, rest) = rest.split_at(item.head().len() - 1);
                self.pieces(head, indent + INDENT);
                self.write(&" ".repeat(name_width.saturating_sub(width(item.head()))), true);
                self.piece(&rest[0], indent + INDENT);
                self.alternatives(&rest[1..], self.column - 1);
            }
            Sort::Keywords if !self.fits(rest) => self.keywords(rest),
            Sort::Keywords => self.pieces(rest, 0),
            _ => self.terms(rest, indent + INDENT),
        }
        self.align_arrows();
    }

    /// Writes a piece after its comments. What a comment pushes to a new line starts at `indent`.
    fn piece(&mut self, piece: &Piece, indent: usize) {
        self.comments(piece, indent);
        if !piece.comments.is_empty() {
            self.start_line(indent);
        }
        if piece.symbol == Symbol::Arrow && !self.is_fresh {
            let line = self.lines.len() - 1;
            self.arrows.push((line, self.lines[line].len(), self.column));
        }
        self.write(piece.text, piece.is_glued);
    }

    fn comments(&mut self, piece: &Piece, indent: usize) {
        for (index, comment) in piece.comments.iter().enumerate() {
            if index > 0 || !comment.is_trailing {
                self.start_line(indent);
            }
            self.write(comment.text, false);
        }
    }

    fn pieces(&mut self, pieces: &[Piece], indent: usize) {
        pieces.iter().for_each(|piece| self.piece(piece, indent));
    }

    /// Whether `pieces` can all follow on this line.
    fn fits(&self, pieces: &[Piece]) -> bool {
        let mut column = self.column - usize::from(self.is_fresh && self.column > 0);
        pieces.iter().all(|piece| {
            column += piece.text.chars().count() + usize::from(!piece.is_glued);
            column <= WIDTH && piece.comments.is_empty()
        })
    }

    /// Writes alternatives on one line, or else each on its own, with its `|` at `column`.
    fn alternatives(&mut self, pieces: &[Piece], column: usize) {
        let alternatives = split_before(pieces, |piece| piece.is_separator());
        let is_table = pieces.iter().any(|it| matches!(it.symbol, Symbol::Arrow | Symbol::Greater));
        if !is_table && self.fits(pieces) {
            return self.pieces(pieces, column);
        }
        // Single words fill their lines.
        let is_word =
            |pieces: &&[Piece]| pieces.iter().filter(|it| !it.is_separator()).count() == 1;
        let fills = !is_table && alternatives.iter().all(is_word);
        for mut alternative in alternatives {
            if let [separator, rest @ ..] = alternative
                && separator.is_separator()
            {
                if separator.comments.is_empty() && !(fills && self.fits(alternative)) {
                    self.start_line(column);
                }
                self.piece(separator, column);
                alternative = rest;
            }
            self.terms(alternative, column + 2);
        }
    }

    /// Fills lines with terms. A group is broken only if it does not fit on a line of its own.
    fn terms(&mut self, pieces: &[Piece], indent: usize) {
        let name = pieces.iter().position(|it| it.symbol == Symbol::Arrow).unwrap_or(pieces.len());
        let (pieces, name) = pieces.split_at(name);
        let starts_term = |piece: &Piece| !piece.is_glued && piece.symbol != Symbol::OpenBrace;
        for (index, term) in split_before(pieces, starts_term).into_iter().enumerate() {
            if index > 0 && term[0].comments.is_empty() && !self.fits(term) {
                self.start_line(indent);
            }
            let open = term.iter().position(Piece::opens);
            let close = term.iter().rposition(Piece::closes);
            match open.zip(close) {
                Some((open, close)) if open + 1 < close && !self.fits(term) => {
                    self.pieces(&term[..=open], indent);
                    self.alternatives(&term[open + 1..close], self.column - 1);
                    self.pieces(&term[close..], indent);
                }
                _ => self.pieces(term, indent),
            }
        }
        self.pieces(name, indent);
    }

    /// Writes `WORD { … }` with an entry on each line.
    fn keywords(&mut self, pieces: &[Piece]) {
        let [token, open, entries @ .., close] = pieces else { return };
        self.piece(token, INDENT);
        self.piece(open, INDENT);
        for piece in entries {
            if piece.symbol == Symbol::String && piece.comments.is_empty() {
                self.start_line(INDENT);
            }
            self.piece(piece, INDENT);
        }
        self.write(",", true);
        self.comments(close, INDENT);
        self.start_line(0);
        self.write(close.text, false);
    }

    fn align_arrows(&mut self) {
        let arrows = std::mem::take(&mut self.arrows);
        if arrows.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return;
        }
        let columns = arrows.iter().map(|&(_, _, column)| column);
        let target = columns.filter(|&column| column <= WIDTH * 3 / 4).max().unwrap_or(0);
        for (line, offset, column) in arrows {
            self.lines[line].insert_str(offset, &" ".repeat(target.saturating_sub(column)));
        }
    }
}

/// The width of `pieces` on one line.
fn width(pieces: &[Piece]) -> usize {
    let spaces = pieces.iter().skip(1).filter(|piece| !piece.is_glued).count();
    spaces + pieces.iter().map(|piece| piece.text.len()).sum::<usize>()
}

/// Cuts before each piece that passes `starts` and is outside all parentheses and arguments.
fn split_before<'p, 'a>(
    pieces: &'p [Piece<'a>],
    starts: impl Fn(&Piece) -> bool,
) -> Vec<&'p [Piece<'a>]> {
    let mut depth = 0;
    let continues = |before: &Piece, piece: &Piece| {
        depth += i32::from(before.opens()) - i32::from(before.closes());
        depth > 0 || !starts(piece)
    };
    pieces.chunk_by(continues).collect()
}
