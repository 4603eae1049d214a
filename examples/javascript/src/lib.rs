//! A parser for ECMAScript 2024, from one grammar with no callbacks.
//!
//! ```
//! use example_javascript::{imports, javascript};
//!
//! let source = "import { h } from 'preact'\nexport const half = n => h(`${n / 2}`, /^a/)";
//! let tree = javascript::PARSER.setup().root("module")?.parse(source)?;
//! assert_eq!(imports(&tree).collect::<Vec<_>>(), ["'preact'"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use ichor_runtime::Tree;
use javascript::views::ModuleItem;

ichor_runtime::include_parser!(pub javascript);

/// The strings that a module's `import` declarations name, as they are written.
pub fn imports<'s>(tree: &Tree<'s>) -> impl Iterator<Item = &'s str> {
    tree.root().children().filter_map(|item| match item.view() {
        Ok(ModuleItem::ImportDeclaration(import)) => Some(import.source().text()),
        _ => None,
    })
}
