//! Nested lists, on `lr`. The engine changes nothing for the actions, which here go by names.

use crate::{Error, Outcome};
use ichor_runtime::{Actions, Node, Options, Parser};

/// A list, or a member of one.
#[derive(Debug, PartialEq)]
pub enum Term<'s> {
    /// `1`
    Integer(i64),
    /// `:foo`, without its colon.
    Atom(&'s str),
    /// `[…]`
    List(Vec<Term<'s>>),
}

/// The list in `source`.
pub fn read<'s>(parser: &Parser, source: &'s str) -> Result<Term<'s>, Error> {
    // Ichor takes any depth, but dropping a `Term` recurses.
    parser.setup().options(Options::new().with_max_depth(1000)).run(source, &mut Reader)
}

struct Reader;

impl<'s> Actions<'s> for Reader {
    type Value = Term<'s>;
    type Error = String;

    fn rule(&mut self, node: Node<'_, 's>) -> Outcome<Term<'s>> {
        match node.name() {
            "list" => node.eval_children(self).map(Term::List),
            _ => node.eval_default(self),
        }
    }

    fn token(&mut self, node: Node<'_, 's>) -> Outcome<Term<'s>> {
        match node.name() {
            "ATOM" => Ok(Term::Atom(&node.text()[1..])),
            _ => node.parse_text().map(Term::Integer),
        }
    }
}
