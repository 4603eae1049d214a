//! The lines of `--format json`. They are written from a walk, so that no depth is too deep.

use ichor_runtime::internal::bytes::escaped;
use ichor_runtime::{Position, Quoted, Span, SyntaxError, Tree, Visit};
use std::fmt::{self, Display, Formatter};

/// The line of one input.
pub struct Line<'a> {
    pub path: &'a str,
    pub tree: Option<&'a Tree<'a>>,
    pub problems: &'a [Problem],
}

/// One entry of `errors`.
pub struct Problem {
    span: Span,
    position: Position,
    message: String,
    expected: Vec<String>,
}

impl Problem {
    pub fn syntax(error: &SyntaxError) -> Self {
        let position = Position { line: error.line(), column: error.column() };
        let (message, expected) = (error.message().into(), error.expected().into());
        Self { span: error.span(), position, message, expected }
    }

    pub fn unreadable(error: &ichor::Error) -> Self {
        let (offset, position) = match *error {
            ichor::Error::Encoding { offset, position, .. } => (offset as u32, position),
            _ => (0, Position { line: 1, column: 1 }),
        };
        let span = Span::new(offset, offset);
        Self { span, position, message: error.to_string(), expected: Vec::new() }
    }
}

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"path":{},"ok":{},"tree":"#, Quoted(self.path), self.problems.is_empty())?;
        match self.tree {
            Some(tree) => write_tree(tree, f),
            None => f.write_str("null"),
        }?;
        write!(f, r#","errors":{}}}"#, array(self.problems))
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (Span { start, end }, Position { line, column }) = (self.span, self.position);
        write!(f, r#"{{"start":{start},"end":{end},"line":{line},"column":{column},"#)?;
        let expected = array(self.expected.iter().map(|name| Quoted(name)));
        write!(f, r#""message":{},"expected":{expected}}}"#, Quoted(&self.message))
    }
}

fn array(items: impl IntoIterator<Item: Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

fn write_tree(tree: &Tree, f: &mut Formatter<'_>) -> fmt::Result {
    let mut after_sibling = false;
    for visit in tree.root().walk() {
        match visit {
            Visit::Enter(node) => {
                let (comma, Span { start, end }) =
                    (if after_sibling { "," } else { "" }, node.span());
                write!(
                    f,
                    r#"{comma}{{"kind":{},"start":{start},"end":{end}"#,
                    Quoted(node.name())
                )?;
                if let Some(label) = node.label() {
                    write!(f, r#","label":{}"#, Quoted(label))?;
                }
                match node.children().next() {
                    Some(_) => f.write_str(r#","children":["#),
                    None => write!(f, r#","text":{}"#, Quoted(&escaped(node.bytes()))),
                }
            }
            Visit::Leave(_) => f.write_str(if after_sibling { "]}" } else { "}" }),
        }?;
        after_sibling = matches!(visit, Visit::Leave(_));
    }
    Ok(())
}
