//! tree-sitter's queries.

use tree_sitter::{Language, Parser, Query, QueryCursor, StreamingIterator, Tree};

pub use tree_sitter_json::LANGUAGE as JSON;
pub use tree_sitter_lua::LANGUAGE as LUA;
pub use tree_sitter_python::LANGUAGE as PYTHON;

/// A parser and a query. One cursor serves every search, as tree-sitter advises.
pub struct Searcher {
    parser: Parser,
    query: Query,
    cursor: QueryCursor,
}

impl Searcher {
    pub fn new(language: Language, query: &str) -> Self {
        let query = Query::new(&language, query).expect("the query fits the grammar");
        Self { parser: crate::tree_sitter_parser(language), query, cursor: QueryCursor::new() }
    }

    pub fn parse(&mut self, text: &str) -> Option<Tree> {
        self.parser.parse(text, None)
    }

    /// Goes by matches, which is quicker than by captures as nothing has to be sorted.
    pub fn count_captures(&mut self, tree: &Tree, text: &str) -> usize {
        let matches = self.cursor.matches(&self.query, tree.root_node(), text.as_bytes());
        matches.fold(0, |count, found| count + found.captures().len())
    }
}
