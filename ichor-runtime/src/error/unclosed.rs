//! Finds the node that has lost its closing token, in the recovered tree.
//!
//! After a lost `}` or `end`, each node around the place takes the closer of the next one out, and the
//! error shows much later. The repair is made there too. The indentation tells where it belongs.

use super::brackets::Bracket;
use super::{Details, Related, SyntaxError, names};
use crate::input::Input;
use crate::plan::{Need, Plan, TokenInfo};
use crate::text::columns::blanks;
use crate::{Element, Excerpt, Lexeme, Node, Span, Tree};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The longest input that is searched. Nobody indents a longer one by hand, and `parse` and
/// `recognize` then need no tree for its error.
const LONGEST: usize = 1 << 20;
/// The most nodes around one place that are looked at.
const MOST_NODES: usize = 128;
/// The most bytes that are read for one error, and what finding a token counts for.
const FUEL: usize = 4 * LONGEST;
const BYTES_FOR_A_TOKEN: usize = 1 << 13;

/// The place at which recovery supplies the end of a node, which may have been lost lines earlier.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Supplied {
    offset: u32,
    /// The text that is supplied, if that is one token.
    closer: Option<String>,
}

impl Supplied {
    /// `None` where the indentation can tell nothing: on the first line, before a word on the same line,
    /// without a lexer, and in an input that is too long.
    pub fn new(input: &Input, offset: u32, closer: Option<&str>) -> Option<Self> {
        let has_lexer = !input.is_scannerless() && input.given.is_none();
        (has_lexer && input.source.len() <= LONGEST).then_some(())?;
        let (before, after) = input.source.split_at_checked(offset as usize)?;
        let is_before_word = after[blanks(after)..].starts_with(char::is_alphanumeric);
        (!is_before_word && before.contains('\n'))
            .then(|| Self { offset, closer: closer.map(Into::into) })
    }
}

/// Whether `text` is a closing bracket, or a word that only ever finishes what has been begun.
pub(super) fn may_close(plan: &Plan, text: &str) -> bool {
    let finishes = |(kind, &need): (&TokenInfo, &Need)| {
        need == Need::Always && plan.schema.kind(kind.leaf).fixed_text.as_deref() == Some(text)
    };
    matches!(Bracket::of(text.as_bytes()), Some(Bracket::Closes(_)))
        || text.starts_with(char::is_alphabetic)
            && plan.vocabulary.kinds.iter().zip(&*plan.needs).any(finishes)
}

/// Whether [`point_at_node`] has yet to look at `error`.
pub(crate) fn needs_tree(error: &SyntaxError) -> bool {
    error.0.supplied.is_some()
}

/// Tells `error` that its repair has been taken back, so that the tree says nothing about it.
pub(crate) fn forget_supplied(error: &mut SyntaxError) {
    error.0.supplied = None;
}

/// Points `error` at the node of its recovered `tree` that lacks its end, if it shows one.
pub(crate) fn point_at_node(error: &mut SyntaxError, tree: &Tree) {
    let details = &mut *error.0;
    let labels = details.supplied.take().and_then(|supplied| labels(details, &supplied, tree));
    let related =
        |(span, message)| Related { span, message, excerpt: Excerpt::new(tree.source(), span) };
    if let Some(labels) = labels {
        details.related = labels.into_iter().map(related).collect();
    }
}

/// The places that should replace the `related` ones of an error, each with its message.
fn labels(details: &Details, supplied: &Supplied, tree: &Tree) -> Option<Vec<(Span, String)>> {
    let offset = supplied.offset as usize;
    let last = tree.node_covering(offset.checked_sub(1)?..offset)?;
    let around = [last].into_iter().chain(last.ancestors()).take(MOST_NODES);
    let mut ended =
        around.take_while(|node| node.span().end <= details.span.end.max(supplied.offset));
    let Some(closer) = &supplied.closer else {
        return unfinished(details, ended.find(|&node| lacks_end(node))?);
    };
    let mut search = Search { tree, closer, end: offset, fuel: FUEL };
    let closed = Vec::from_iter(ended.filter(|&node| lacks_end(node) || search.is_closed(node)));
    let Some((node, next)) = closed.iter().find_map(|&node| search.overrun(node)) else {
        return unfinished(details, closed.into_iter().find(|&node| lacks_end(node))?);
    };
    let (opener, name) = opener(node, !lacks_end(node))?;
    Some(Vec::from([
        (opener.span, format!("this {name} is not closed, going by the indentation")),
        (next, format!("{} may be missing before this", names::of_text(closer))),
    ]))
}

/// The label for a `node` that recovery has ended, unless the error has one or is on its first line.
fn unfinished(details: &Details, node: Node) -> Option<Vec<(Span, String)>> {
    (details.related.is_empty() && node.text().trim_end().contains('\n')).then_some(())?;
    let (opener, name) = opener(node, false)?;
    Some(Vec::from([(opener.span, format!("this {name} is not finished"))]))
}

/// Whether recovery has supplied the end of `node`.
fn lacks_end(node: Node) -> bool {
    let last = node.has_children().then(|| node.last_child());
    last.is_some_and(|last| {
        last.span() == Span::new(node.span().end, node.span().end) && last.has_errors()
    })
}

/// Looks for a lost `closer` in the lines before the offset `end`.
struct Search<'t> {
    tree: &'t Tree<'t>,
    closer: &'t str,
    end: usize,
    /// How many more bytes it may read.
    fuel: usize,
}

impl<'t> Search<'t> {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.fuel = self.fuel.saturating_sub(bytes);
        (self.fuel > 0).then_some(())
    }

    fn token_at(&mut self, offset: usize) -> Option<Lexeme<'t>> {
        self.spend(BYTES_FOR_A_TOKEN)?;
        self.tree.token_at(offset)
    }

    /// The blanks that begin the line on which `node` does.
    fn indentation(&mut self, node: Node) -> Option<&'t str> {
        self.spend(1)?;
        let before = &self.tree.source()[..node.span().start as usize];
        let line = before.rsplit_once('\n').map_or(before, |(_, line)| line);
        let line = line.trim_start_matches('\u{feff}');
        self.spend(line.len()).map(|()| &line[..blanks(line)])
    }

    /// Whether the last token of `node` is its own, and is the closer.
    fn is_closed(&mut self, node: Node<'t, 't>) -> bool {
        node.text().ends_with(self.closer)
            && self.token_at(node.span().end as usize - 1).is_some_and(|last| {
                last.text == self.closer && self.tree.parent_of(last).index == node.index
            })
    }

    /// The innermost node from `outer` inward that goes on where its indentation has ended, and the
    /// first token of that line.
    fn overrun(&mut self, outer: Node<'t, 't>) -> Option<(Node<'t, 't>, Span)> {
        let (source, Span { start, end }) = (self.tree.source(), outer.span());
        let (depth, mut is_indented) = (self.indentation(outer)?, false);
        let (mut offset, text) =
            (start as usize, source.get(start as usize..self.end.min(end as usize))?);
        self.spend(outer.text().len())?;
        // A head of several lines, such as a signature, has its own indentation.
        let opening = opener(outer, !lacks_end(outer))?.0.span.start.max(start) as usize;
        for line in text.split_inclusive('\n') {
            let (own, first) = (&line[..blanks(line)], offset + blanks(line));
            let is_head = offset <= opening;
            offset += line.len();
            if is_head || line.trim_ascii().is_empty() {
                continue;
            } else if is_deeper(own, depth) {
                is_indented = true;
                continue;
            }
            let token = self.token_at(first)?;
            if token.is_trivia || token.span.start as usize != first {
                continue;
            }
            // Which of the two is indented further may depend on the width of a tab.
            depth.starts_with(own).then_some(())?;
            let owner = self.tree.parent_of(token);
            let around = [owner].into_iter().chain(owner.ancestors()).take(MOST_NODES);
            let inner = around.take_while(|node| node.index != outer.index);
            let begun = Vec::from_iter(inner.filter(|node| node.span().start < token.span.start));
            let is_overrun = |node: &&Node<'t, 't>| {
                self.indentation(**node).is_some_and(|it| is_deeper(it, depth))
                    && self.is_closed(**node)
            };
            if let Some(&inner) = begun.iter().rfind(is_overrun) {
                return self.overrun(inner).or(Some((inner, token.span)));
            } else if owner.span().start < token.span.start {
                // Such a token as `else` or `)` goes on with what has begun.
                continue;
            }
            // Text that is not indented tells nothing.
            is_indented.then_some(())?;
            // Between two words, a child of `outer` may be a clause of it, as `elseif` begins one.
            if !begun.is_empty() || !self.closer.starts_with(char::is_alphabetic) {
                return Some((outer, token.span));
            }
        }
        None
    }
}

fn is_deeper(indentation: &str, other: &str) -> bool {
    indentation.len() > other.len() && indentation.starts_with(other)
}

/// The token with which `node` opens, and what to call that. A node that `has_closer` ends with another's.
fn opener<'t>(node: Node<'t, 't>, has_closer: bool) -> Option<(Lexeme<'t>, String)> {
    let token = |element| match element {
        Element::Token(token) if !token.is_trivia => Some(token),
        // An imported grammar may name its punctuation, which is then captured.
        Element::Node(leaf)
            if leaf.is_token() && leaf.info().fixed_text.is_some() && !leaf.has_errors() =>
        {
            leaf.tree().token_at(leaf.span().start as usize)
        }
        _ => None,
    };
    let mut tokens = Vec::from_iter(node.elements().filter_map(token));
    tokens.truncate(tokens.len().saturating_sub(has_closer.into()));
    let mut open = Vec::new();
    for &token in &tokens {
        match Bracket::of(token.text.as_bytes()) {
            Some(Bracket::Opens(_)) => open.push(token),
            Some(Bracket::Closes(_)) => drop(open.pop()),
            None => {}
        }
    }
    if let Some(bracket) = open.pop() {
        return Some((bracket, names::of_text(bracket.text)));
    }
    // The body of a function may begin with its parameters, after the word that opens it.
    let nodes = [node].into_iter().chain(node.parent());
    let mut firsts = nodes.map_while(|node| Some((node, token(node.elements().next()?)?)));
    let (node, first) = firsts.find(|(_, first)| Bracket::of(first.text.as_bytes()).is_none())?;
    let name = match first.text.starts_with(char::is_alphabetic) {
        true => names::of_text(first.text),
        false => names::without_article(&names::noun(node.name())).into(),
    };
    Some((first, name))
}
