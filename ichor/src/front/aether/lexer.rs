//! Cuts Aether text into tokens. It never fails: what is not Aether becomes a token that says so.

use ichor_ir::{FileId, Span};

/// A token of an Aether file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lexeme {
    pub symbol: Symbol,
    pub span: Span,
}

/// What a [`Lexeme`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    /// A word that starts in lower case, after any `_`. The parser checks the rest of it.
    RuleName,
    /// Any other word that does not start with a digit.
    TokenName,
    /// `@` and a word.
    Directive,
    Number,
    /// With its `i` or `cs`.
    String,
    SoftKeyword,
    Class,
    Regex,
    Comment,
    Define,
    /// `|=`.
    Extend,
    Arrow,
    Bar,
    /// A `>` that starts a level.
    Greater,
    /// A `<` directly after a name.
    OpenAngle,
    /// A `>` that closes an [`Symbol::OpenAngle`].
    CloseAngle,
    Caret,
    Colon,
    Comma,
    Tilde,
    Ampersand,
    Bang,
    Dollar,
    Dot,
    Star,
    Plus,
    Question,
    OpenParen,
    CloseParen,
    OpenBrace,
    CloseBrace,
    /// A string, soft keyword, class or regex that its line does not close.
    Unclosed,
    /// A character that starts no token.
    Stray,
    /// The end of the file, which [`tokenize`] leaves out.
    End,
}

impl Symbol {
    pub fn is_name(self) -> bool {
        matches!(self, Self::RuleName | Self::TokenName)
    }
}

/// If `symbols` start with the head of a definition, such as `name<a, b>^level`, how many of them
/// stand before its `:=` or `|=`.
pub(crate) fn head_length(symbols: impl Iterator<Item = Symbol>) -> Option<usize> {
    let mut symbols = symbols.enumerate().peekable();
    let mut eat = |test: fn(Symbol) -> bool| symbols.next_if(|it| test(it.1)).map(|it| it.0);
    eat(Symbol::is_name)?;
    if eat(|it| it == Symbol::OpenAngle).is_some() {
        while eat(|it| it.is_name() || it == Symbol::Comma).is_some() {}
        eat(|it| it == Symbol::CloseAngle)?;
    }
    if eat(|it| it == Symbol::Caret).is_some() {
        eat(Symbol::is_name)?;
    }
    eat(|it| matches!(it, Symbol::Define | Symbol::Extend))
}

/// All tokens of `text`, comments included. Only blanks lie between them.
pub(crate) fn tokenize(text: &str, file: FileId) -> Vec<Lexeme> {
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut open_angles = 0_usize;
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
        let Some(first) = rest.chars().next() else { return lexemes };
        let (mut symbol, length) = scan(first, rest);
        let start = text.len() - rest.len();
        let touches_name = |last: &Lexeme| last.symbol.is_name() && last.span.end as usize == start;
        if first == '<' && !rest.starts_with("<-") && lexemes.last().is_some_and(touches_name) {
            (symbol, open_angles) = (Symbol::OpenAngle, open_angles + 1);
        } else if symbol == Symbol::Greater && open_angles > 0 {
            (symbol, open_angles) = (Symbol::CloseAngle, open_angles - 1);
        } else if matches!(symbol, Symbol::Define | Symbol::Extend) {
            open_angles = 0;
        }
        lexemes.push(Lexeme { symbol, span: Span::new(file, start..start + length) });
        rest = &rest[length..];
    }
}

fn scan(first: char, rest: &str) -> (Symbol, usize) {
    let delimited = |symbol, length: Option<usize>| match length {
        Some(length) => (symbol, length),
        None => (Symbol::Unclosed, line_length(rest)),
    };
    let symbol = match first {
        ';' => return (Symbol::Comment, line_length(rest)),
        '"' => {
            let length = quoted_length(rest).map(|end| end + suffix_length(&rest[end..]));
            return delimited(Symbol::String, length);
        }
        '\'' => return delimited(Symbol::SoftKeyword, quoted_length(rest)),
        '[' => return delimited(Symbol::Class, class_length(rest)),
        '/' => return delimited(Symbol::Regex, quoted_length(rest)),
        '@' => return (Symbol::Directive, 1 + word_length(&rest[1..])),
        '0'..='9' => return (Symbol::Number, rest.bytes().take_while(u8::is_ascii_digit).count()),
        _ if first == '_' || first.is_alphabetic() => {
            let is_rule = rest.trim_start_matches('_').starts_with(char::is_lowercase);
            return (if is_rule { Symbol::RuleName } else { Symbol::TokenName }, word_length(rest));
        }
        ':' if rest.starts_with(":=") => return (Symbol::Define, 2),
        '-' if rest.starts_with("->") => return (Symbol::Arrow, 2),
        '|' if rest.starts_with("|=") => return (Symbol::Extend, 2),
        '|' => Symbol::Bar,
        '^' => Symbol::Caret,
        '>' => Symbol::Greater,
        ':' => Symbol::Colon,
        ',' => Symbol::Comma,
        '~' => Symbol::Tilde,
        '&' => Symbol::Ampersand,
        '!' => Symbol::Bang,
        '$' => Symbol::Dollar,
        '.' => Symbol::Dot,
        '*' => Symbol::Star,
        '+' => Symbol::Plus,
        '?' => Symbol::Question,
        '(' => Symbol::OpenParen,
        ')' => Symbol::CloseParen,
        '{' => Symbol::OpenBrace,
        '}' => Symbol::CloseBrace,
        _ => Symbol::Stray,
    };
    (symbol, first.len_utf8())
}

/// Whether `word` is spelt as a rule, a label or a mode must be.
pub(crate) fn is_rule_name(word: &str) -> bool {
    let word = word.strip_prefix('_').unwrap_or(word);
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
}

/// Whether `word` is spelt as a token must be.
pub(crate) fn is_token_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

fn line_length(rest: &str) -> usize {
    rest.find(['\n', '\r']).unwrap_or(rest.len())
}

fn word_length(rest: &str) -> usize {
    let ends = |&(offset, character): &(usize, char)| match character {
        '-' => rest[offset..].starts_with("->"),
        _ => character != '_' && !character.is_alphanumeric(),
    };
    rest.char_indices().find(ends).map_or(rest.len(), |(offset, _)| offset)
}

fn suffix_length(rest: &str) -> usize {
    let word = &rest[..word_length(rest)];
    if matches!(word, "i" | "cs") { word.len() } else { 0 }
}

/// The length of a text that ends with the mark that it starts with.
fn quoted_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut offset = 1;
    loop {
        offset += match *bytes.get(offset)? {
            byte if byte == bytes[0] => return Some(offset + 1),
            b'[' if bytes[0] == b'/' => class_length(&rest[offset..])?,
            _ => step(&bytes[offset..])?,
        };
    }
}

fn class_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut offset = 1;
    loop {
        offset += match *bytes.get(offset)? {
            b']' => return Some(offset + 1),
            b'[' => class_name(&rest[offset..]).map_or(1, |name| name.len() + 4),
            _ => step(&bytes[offset..])?,
        };
    }
}

/// The bytes to pass over inside a delimited text, unless its line ends here.
fn step(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'\n' | b'\r', ..] | [b'\\', b'\n' | b'\r', ..] => None,
        [b'\\', ..] => Some(2),
        _ => Some(1),
    }
}

/// The name in the `[:name:]` that `rest` starts with.
pub(super) fn class_name(rest: &str) -> Option<&str> {
    let inside = rest.strip_prefix("[:")?;
    let (name, after) = inside.split_at(inside.bytes().take_while(u8::is_ascii_alphabetic).count());
    (!name.is_empty() && after.starts_with(":]")).then_some(name)
}
