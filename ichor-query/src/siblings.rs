//! The nodes and tokens that a test is tried on.

use crate::pattern::{Compiled, Label, Program, Test};
use ichor_runtime::internal::tree::{Gaps, capture_id, schema_of};
use ichor_runtime::{Element, Node, Span};

/// A node, or a token that is no node.
#[derive(Clone, Copy)]
pub(crate) struct Sibling<'t, 's> {
    pub element: Element<'t, 's>,
    pub slot: usize,
}

impl<'t, 's> Sibling<'t, 's> {
    #[inline]
    pub fn of(node: Node<'t, 's>, query: &Compiled) -> Self {
        Self { element: Element::Node(node), slot: query.slot(node.kind()) }
    }

    /// Whether a `.` reaches across it. Only trivia that the program asks for are ever listed.
    #[inline]
    pub fn is_anonymous(&self, query: &Compiled) -> bool {
        match self.element {
            Element::Node(_) => query.anonymous.contains(self.slot),
            Element::Token(token) => !token.is_trivia,
        }
    }

    /// Whether it passes a test, leaving aside what that asks of its children.
    #[inline(always)]
    pub fn passes(&self, test: &Test) -> bool {
        let is_of_kind = match self.element {
            Element::Node(node) => {
                test.nodes.contains(self.slot)
                    && test.label.as_ref().is_none_or(|label| label.is_on(node))
                    && test.made_up_kind.as_ref().is_none_or(|name| name == node.name())
            }
            Element::Token(_) => test.tokens.contains(self.slot),
        };
        is_of_kind
            && test.text.as_ref().is_none_or(|(text, exact)| match self.element {
                _ if exact.contains(self.slot) => true,
                Element::Node(node) => node.bytes() == text,
                // The rule has taken it as a keyword, which it may do in any case.
                Element::Token(token) => token.bytes.eq_ignore_ascii_case(text),
            })
    }
}

impl Label {
    #[inline]
    pub fn is_on(&self, node: Node) -> bool {
        match self {
            Self::Known(name) => capture_id(node) == *name,
            Self::MadeUp(name) => node.capture_name() == name,
        }
    }
}

/// Finds the tokens that stand between nodes.
pub(crate) struct Tokens<'t, 's> {
    query: &'t Compiled,
    root: Node<'t, 's>,
    /// Made when it is first needed, as that may lex the whole tree.
    gaps: Option<Gaps<'t>>,
}

impl<'t, 's> Tokens<'t, 's> {
    pub fn new(query: &'t Compiled, root: Node<'t, 's>) -> Self {
        Self { query, root, gaps: None }
    }

    /// The text whose tokens belong to a node. The root also has the trivia around it, if there is a lexer.
    #[inline]
    pub fn extent(&self, node: Node) -> Span {
        if node == self.root && self.query.strings.is_empty() {
            Span::new(0, node.tree().bytes().len() as u32)
        } else {
            node.span()
        }
    }

    /// Takes the next token off a gap in `parent`. Without a lexer, that is a string of its rule.
    #[inline]
    pub fn next(&mut self, gap: &mut Span, parent: Node) -> Option<Sibling<'t, 's>> {
        if gap.start >= gap.end {
            return None;
        }
        let tree = self.root.tree();
        let gaps = self.gaps.get_or_insert_with(|| Gaps::new(tree));
        let (kind, token) = match self.query.strings.get(self.query.slot(parent.kind())) {
            None => gaps.next(gap.start, gap.end),
            Some(strings) => {
                let (text, start) =
                    (&tree.bytes()[gap.range()], std::mem::replace(&mut gap.start, gap.end));
                let (offset, (string, kind)) = (0..text.len()).find_map(|offset| {
                    Some((offset, strings.iter().find(|(it, _)| text[offset..].starts_with(it))?))
                })?;
                let start = start + offset as u32;
                let (_, mut token) = gaps.next(start, start + string.len() as u32);
                token.kind = &schema_of(self.root).kind(*kind).name;
                (*kind, token)
            }
        };
        gap.start = token.span.end;
        // The byte-order mark, and what a caller's lexer has skipped, are trivia of no kind.
        let is_nameless = token.is_trivia && kind.index() < ichor_runtime::KindId::RESERVED;
        let slot = if is_nameless { usize::MAX } else { kind.index() };
        Some(Sibling { element: Element::Token(token), slot })
    }

    /// Appends what `program` is run over: the children of `node`, and the tokens that it asks for.
    pub fn list(&mut self, node: Node<'t, 's>, program: &Program, out: &mut Vec<Sibling<'t, 's>>) {
        let query = self.query;
        if !program.takes_tokens || node.is_token() {
            return out.extend(node.children().map(|child| Sibling::of(child, query)));
        }
        let Span { mut start, end } = self.extent(node);
        if program.sees_leading_trivia
            && node.children().next().is_some_and(|it| it.span().start == start)
        {
            start = node.leading_trivia().next().map_or(start, |first| first.span.start);
        }
        for child in node.children().map(Some).chain([None]) {
            let mut gap = Span::new(start, child.map_or(end, |it| it.span().start));
            while let Some(token) = self.next(&mut gap, node) {
                out.extend(Some(token).filter(|it| program.tokens.contains(it.slot)));
            }
            out.extend(child.map(|child| Sibling::of(child, query)));
            start = child.map_or(end, |it| it.span().end.max(start));
        }
    }
}
