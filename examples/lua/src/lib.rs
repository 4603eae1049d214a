//! A parser for all of Lua 5.4, from one grammar with no callbacks.
//!
//! ```
//! use example_lua::{functions, lua};
//!
//! let tree = lua::parse("function M.area(r) local function square(x) return x * x end end")?;
//! assert_eq!(functions(&tree).collect::<Vec<_>>(), ["M.area", "square"]);
//! # Ok::<(), ichor_runtime::SyntaxError>(())
//! ```

use ichor_runtime::Tree;
use lua::views::Statement;

ichor_runtime::include_parser!(pub lua);

/// The names of the functions that statements declare, at any depth.
pub fn functions<'s>(tree: &Tree<'s>) -> impl Iterator<Item = &'s str> {
    tree.root().descendants().filter_map(|node| match node.view().ok()? {
        Statement::FunctionStatement(function) => Some(function.function_name().text()),
        Statement::LocalFunction(function) => Some(function.name().text()),
        _ => None,
    })
}
