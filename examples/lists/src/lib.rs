//! Nested lists, with a parser generated from `lists.yrl` and the `lists.xrl` beside it.
//!
//! ```
//! use example_lists::Term::{List, Number, Symbol};
//!
//! let inner = List(vec![Symbol("bar"), List(vec![Number(2), Number(3)])]);
//! let outer = List(vec![Symbol("foo"), List(vec![Number(1)]), inner]);
//! assert_eq!(example_lists::read("[:foo, [1], [:bar, [2, 3]]]")?, outer);
//! assert!(example_lists::read("[1 2]").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use lists::views;
use std::error::Error;

ichor_runtime::include_parser!(pub lists);

/// A value.
#[derive(Debug, PartialEq, Eq)]
pub enum Term<'s> {
    /// `-1`.
    Number(i64),
    /// `:name`, without its colon.
    Symbol(&'s str),
    /// `[…]`.
    List(Vec<Self>),
}

/// The value that `text` stands for.
pub fn read(text: &str) -> Result<Term<'_>, Box<dyn Error>> {
    // `value` recurses, so it takes less nesting than the parser could.
    let options = ichor_runtime::Options::new().with_max_depth(500);
    value(lists::PARSER.setup().options(options).parse(text)?.view()?)
}

/// Does what the Erlang in the grammar would.
fn value<'s>(term: views::Term<'_, 's>) -> Result<Term<'s>, Box<dyn Error>> {
    if let Some(number) = term.number() {
        return Ok(Term::Number(number.text().parse()?));
    }
    if let Some(symbol) = term.symbol() {
        return Ok(Term::Symbol(&symbol.text()[1..]));
    }
    let backwards = std::iter::successors(term.terms(), |terms| terms.terms());
    let mut items = backwards.map(|terms| value(terms.term())).collect::<Result<Vec<_>, _>>()?;
    items.reverse();
    Ok(Term::List(items))
}
