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
        let tree = &recovered.tree;
        let highlights =
            if self.scannerless { node_highlights(tree) } else { self.token_highlights(tree) };
        let constructs = tree.root().descendants().filter(|&node| is_construct(node));
        let constructs = constructs.map(|node| node.span().range()).collect();
        Reading { errors: recovered.errors, highlights, constructs }
    }

    /// For each offset, the token and the nodes around it, from the inside out.
    pub fn enclosing(&self, text: &str, offsets: &[usize]) -> Vec<Vec<Range<usize>>> {
        let tree = self.parser.parse_recovering(text).tree;
        let around = |&offset: &usize| {
            let holds = |node: &Node| node.span().range().contains(&offset);
            let path = std::iter::successors(Some(tree.root()).filter(holds), |node| {
                node.children().find(holds)
            });
            let path: Vec<_> = path.collect();
            let mut tokens = path.last().into_iter().flat_map(|node| node.tokens());
            let token = tokens.find(|token| {
                token.span.range().contains(&offset) && !token.text.trim().is_empty()
            });
            let spans = token
                .map(|token| token.span)
                .into_iter()
                .chain(path.iter().rev().map(|node| node.span()));
            let mut ranges: Vec<_> = spans.map(|span| span.range()).collect();
            ranges.dedup();
            ranges
        };
        offsets.iter().map(around).collect()
    }

    fn token_highlights(&self, tree: &Tree) -> Vec<(Range<usize>, Highlight)> {
        // A token that the tree leaves out was matched by a string or a soft keyword.
        let named = tree
            .root()
            .descendants()
            .filter(|node| node.is_error() || (node.is_token() && !node.name().starts_with('\'')));
        let mut named = named.map(|node| node.span()).peekable();
        let mut highlights = Vec::new();
        for token in tree.tokens() {
            let range = token.span.range();
            if token.is_trivia {
                let text =
                    token.text.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
                let start = range.start + token.text.find(text).unwrap_or(0);
                highlights.extend(
                    (!text.is_empty()).then_some((start..start + text.len(), Highlight::Comment)),
                );
                continue;
            }
            while named.next_if(|span| span.end <= token.span.start).is_some() {}
            let is_named = named.peek().is_some_and(|span| span.start <= token.span.start);
            let is_fixed = !is_named || self.fixed.contains(token.kind);
            highlights
                .extend(token_highlight(&token, is_fixed).map(|highlight| (range, highlight)));
        }
        highlights
    }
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

/// The outermost nodes whose names say what they are.
fn node_highlights(tree: &Tree) -> Vec<(Range<usize>, Highlight)> {
    let (mut highlights, mut walk) = (Vec::new(), tree.root().walk());
    while let Some(visit) = walk.next() {
        if let Visit::Enter(node) = visit
            && let Some(highlight) = by_name(node.name())
        {
            highlights.push((node.span().range(), highlight));
            walk.skip_children();
        }
    }
    highlights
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
