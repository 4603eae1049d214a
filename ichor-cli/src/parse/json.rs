//! The lines of `--format json`. They are written from a walk, so that no depth is too deep.

use ichor_runtime::internal::bytes::{Printer, escaped};
use ichor_runtime::{Node, Position, Quoted, Related, Span, SyntaxError, Visit};
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

/// The line of one input.
pub struct Line<'a> {
    pub path: &'a str,
    /// Its top node, and what to add to the offsets.
    pub tree: Option<(Node<'a, 'a>, u64)>,
    pub problems: &'a [Problem],
    /// Whether the input has more errors than those.
    pub is_truncated: bool,
}

/// One entry of `errors`.
pub struct Problem {
    span: Range<u64>,
    position: Position,
    message: String,
    expected: Vec<String>,
    related: Vec<Related>,
    note: Option<String>,
    help: Option<String>,
}

impl Problem {
    pub fn syntax(error: &SyntaxError) -> Self {
        Self::syntax_at(error.span().start.into(), error)
    }

    pub fn syntax_at(offset: u64, error: &SyntaxError) -> Self {
        let position = Position { line: error.line(), column: error.column() };
        let (message, expected) = (error.message().into(), error.expected().into());
        Self {
            span: offset..offset + error.span().range().len() as u64,
            position,
            message,
            expected,
            related: error.related().into(),
            note: error.note().map(String::from),
            help: error.help().map(String::from),
        }
    }

    pub fn unreadable(error: &ichor::Error) -> Self {
        let (offset, position) = match *error {
            ichor::Error::Encoding { offset, position, .. } => (offset as u64, position),
            _ => (0, Position { line: 1, column: 1 }),
        };
        let span = offset..offset;
        let (expected, related, note, help) = Default::default();
        Self { span, position, message: error.to_string(), expected, related, note, help }
    }
}

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"path":{},"ok":{},"tree":"#, Quoted(self.path), self.problems.is_empty())?;
        match self.tree {
            Some((top, shift)) => write_tree(top, shift, f),
            None => f.write_str("null"),
        }?;
        let more = if self.is_truncated { r#","truncated":true"# } else { "" };
        write!(f, r#","errors":{}{more}}}"#, array(self.problems))
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Range { start, end }, Position { line, column }) = (&self.span, self.position);
        write!(f, r#"{{"start":{start},"end":{end},"line":{line},"column":{column},"#)?;
        let expected = array(self.expected.iter().map(|name| Quoted(name)));
        write!(f, r#""message":{},"expected":{expected}"#, Quoted(&self.message))?;
        if !self.related.is_empty() {
            let place = |Related { span: Span { start, end }, message, .. }: &Related| {
                format!(r#"{{"start":{start},"end":{end},"message":{}}}"#, Quoted(message))
            };
            write!(f, r#","related":{}"#, array(self.related.iter().map(place)))?;
        }
        for (key, text) in [("note", &self.note), ("help", &self.help)] {
            text.iter().try_for_each(|text| write!(f, r#","{key}":{}"#, Quoted(text)))?;
        }
        f.write_str("}")
    }
}

fn array(items: impl IntoIterator<Item: Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

fn write_tree(top: Node, shift: u64, f: &mut Formatter<'_>) -> fmt::Result {
    let (mut after_sibling, out) = (false, &mut Printer::new(f));
    for visit in top.walk() {
        match visit {
            Visit::Enter(node) => {
                out.text(if after_sibling { r#",{"kind":"# } else { r#"{"kind":"# });
                out.quoted(node.name());
                out.text(r#","start":"#);
                out.number(shift + u64::from(node.span().start));
                out.text(r#","end":"#);
                out.number(shift + u64::from(node.span().end));
                if let Some(label) = node.label() {
                    out.text(r#","label":"#);
                    out.quoted(label);
                }
                if node.children().next().is_some() {
                    out.text(r#","children":["#);
                } else {
                    out.text(r#","text":"#);
                    out.quoted(&escaped(node.bytes()));
                }
                out.flush_if_full()?;
            }
            Visit::Leave(_) if after_sibling => out.text("]}"),
            Visit::Leave(_) => out.text("}"),
        }
        after_sibling = matches!(visit, Visit::Leave(_));
    }
    out.flush()
}
