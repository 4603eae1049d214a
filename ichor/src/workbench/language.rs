//! What an editor asks of a text in the user's own language, answered from the grammar alone.

use super::Highlight;
use crate::{Error, Grammar};
use ichor_ir::Lexing;
use ichor_runtime::{Lexeme, Node, Parser, SyntaxError, Tree, Visit};
use std::collections::HashSet;
use std::ops::Range;

/// What the words in the name of a token, or without a lexer of a rule, suggest.
const WORDS: [(Highlight, &[&str]); 5] = [
    (Highlight::Comment, &["comment"]),
    (Highlight::String, &["string", "str", "quoted"]),
    (Highlight::Number, &["number", "num", "numeral", "int", "integer", "float", "decimal"]),
    (Highlight::Regex, &["regex", "regexp"]),
    (Highlight::Keyword, &["keyword", "kw", "bool", "boolean", "true", "false", "null"]),
];

/// A grammar, as the support for editing its language. All places are byte offsets.
///
/// ```
/// use ichor::workbench::{Highlight, Language};
///
/// let grammar = r#"@grammar "g" @root set  N := DIGIT+  set := "let" ALPHA "=" N"#;
/// let language = Language::new(&ichor::Grammar::from_text(grammar)?)?;
/// let reading = language.read("let x = 12");
/// assert_eq!(reading.highlights[0], (0..3, Highlight::Keyword));
/// assert_eq!(reading.highlights[3], (8..10, Highlight::Number));
/// # Ok::<(), ichor::Error>(())
/// ```
pub struct Language {
    parser: Parser,
    scannerless: bool,
    /// The tokens that are one string, or that `@keywords` makes.
    fixed: HashSet<String>,
}

/// What is found in one text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// All its syntax errors.
    pub errors: Vec<SyntaxError>,
    /// What to colour, in order and without overlap.
    pub highlights: Vec<(Range<usize>, Highlight)>,
    /// The constructs that may be folded if they span lines, outer ones first.
    pub constructs: Vec<Range<usize>>,
}

impl Language {
    /// Compiles `grammar`.
    ///
    /// # Errors
    /// As [`Grammar::check`].
    pub fn new(grammar: &Grammar) -> Result<Self, Error> {
        let mut fixed: HashSet<String> = grammar.with_compiled(|compiled| {
            let kinds = compiled.model.schema.kinds.iter().filter(|kind| kind.fixed_text.is_some());
            kinds.map(|kind| kind.name.to_string()).collect()
        })?;
        let entries = grammar.ir().keywords.iter().flat_map(|table| &table.entries);
        fixed.extend(entries.map(|(_, name)| name.text.clone()));
        let scannerless = grammar.ir().lexing == Lexing::Scannerless;
        Ok(Self { parser: grammar.compile()?, scannerless, fixed })
    }

    /// Parses `text`, going on after each error.
    pub fn read(&self, text: &str) -> Reading {
        let recovered = self.parser.parse_recovering(text);
        let highlights = self.highlights(&recovered.tree, 0..text.len());
        let constructs = Self::constructs(&recovered.tree);
        Reading { errors: recovered.errors, highlights, constructs }
    }

    /// For each offset, the token and the nodes around it, from the inside out.
    pub fn enclosing(&self, text: &str, offsets: &[usize]) -> Vec<Vec<Range<usize>>> {
        let tree = self.parser.parse_recovering(text).tree;
        offsets.iter().map(|&offset| Self::around(&tree, offset).collect()).collect()
    }

    /// Its parser, for a caller that keeps the trees and asks the methods below about them.
    pub fn parser(&self) -> &Parser {
        &self.parser
    }

    /// Those of [`Reading::highlights`] that overlap `range`.
    pub fn highlights(&self, tree: &Tree, range: Range<usize>) -> Vec<(Range<usize>, Highlight)> {
        if self.scannerless {
            return outermost(tree, range, |node| {
                Some((node.span().range(), by_name(node.name())?))
            });
        }
        let mut named = named_leaves(tree, range.clone()).into_iter().peekable();
        let highlight = |token: Lexeme| {
            let range = token.span.range();
            if token.is_trivia {
                let text =
                    token.text.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
                let start = range.start + token.text.find(text).unwrap_or(0);
                return (!text.is_empty())
                    .then_some((start..start + text.len(), Highlight::Comment));
            }
            // A token that the tree leaves out was matched by a string or a soft keyword.
            while named.next_if(|leaf| leaf.end < range.end).is_some() {}
            let is_fixed = named.peek().is_none_or(|leaf| leaf.start > range.start)
                || self.fixed.contains(token.kind);
            Some((range, token_highlight(&token, is_fixed)?))
        };
        tree.tokens_in(range).filter_map(highlight).collect()
    }

    /// [`Reading::constructs`].
    pub fn constructs(tree: &Tree) -> Vec<Range<usize>> {
        let constructs = tree.root().descendants().filter(|&node| is_construct(node));
        constructs.map(|node| node.span().range()).collect()
    }

    /// [`Self::enclosing`] for one offset.
    pub fn around(tree: &Tree, offset: usize) -> impl Iterator<Item = Range<usize>> {
        let node = tree.node_at(offset);
        let token = node.and(tree.token_at(offset)).filter(|token| !token.text.trim().is_empty());
        let nodes = std::iter::successors(node, |node| node.parent()).map(Node::span);
        let mut inner = None;
        let spans = token.map(|token| token.span).into_iter().chain(nodes);
        spans.filter(move |&span| inner.replace(span) != Some(span)).map(|span| span.range())
    }
}

/// Where the errors and the tokens that a rule has named stand, in order, as far as they overlap `range`.
fn named_leaves(tree: &Tree, range: Range<usize>) -> Vec<Range<usize>> {
    let is_named =
        |node: Node| node.is_error() || (node.is_token() && !node.name().starts_with('\''));
    outermost(tree, range, |node| is_named(node).then(|| node.span().range()))
}

fn token_highlight(token: &Lexeme, is_fixed: bool) -> Option<Highlight> {
    let text = token.text;
    let first = text.chars().next()?;
    if let Some(highlight) = by_name(token.kind).filter(|_| !is_fixed) {
        return Some(highlight);
    }
    Some(match first {
        '"' | '\'' | '`' => Highlight::String,
        '0'..='9' => Highlight::Number,
        _ if is_fixed && text.contains(char::is_alphabetic) => Highlight::Keyword,
        _ if first.is_alphabetic() || first == '_' => Highlight::Name,
        _ if text.chars().all(|it| it.is_ascii_punctuation() && !"()[]{},;".contains(it)) => {
            Highlight::Operator
        }
        _ => return None,
    })
}

/// What `pick` makes of the outermost nodes that it takes, among those that overlap `range`.
fn outermost<T>(tree: &Tree, range: Range<usize>, pick: impl Fn(Node) -> Option<T>) -> Vec<T> {
    let (mut picked, mut walk) = (Vec::new(), tree.root().walk());
    while let Some(visit) = walk.next() {
        let Visit::Enter(node) = visit else { continue };
        let span = node.span().range();
        if range.end <= span.start {
            break;
        } else if span.end <= range.start {
            walk.skip_children();
        } else if let Some(value) = pick(node) {
            picked.push(value);
            walk.skip_children();
        }
    }
    picked
}

fn by_name(name: &str) -> Option<Highlight> {
    let says = |words: &[&str]| {
        let mut parts = name.split(|character: char| !character.is_alphabetic());
        parts.any(|part| words.iter().any(|word| word.eq_ignore_ascii_case(part)))
    };
    WORDS.iter().find(|(_, words)| says(words)).map(|&(highlight, _)| highlight)
}

/// A mere list of nodes, such as a block's statements, has no line of its own to fold under.
fn is_construct(node: Node) -> bool {
    let (first, last) = (node.children().next(), node.children().last());
    let starts_with_node =
        first.is_some_and(|it| !it.is_token() && it.span().start == node.span().start);
    let ends_with_node = last.is_some_and(|it| !it.is_token() && it.span().end == node.span().end);
    !(node.is_error() || (starts_with_node && ends_with_node))
}
