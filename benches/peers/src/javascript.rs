//! JavaScript: the hand-written parser of oxc, and tree-sitter's grammar.

use oxc_parser::Parser;
use oxc_span::SourceType;

/// oxc, with one arena for all its parses.
pub struct Oxc {
    arena: oxc_allocator::Allocator,
    goal: SourceType,
}

/// What a parse has found.
pub struct Counts {
    /// Those at the top level.
    pub statements: usize,
    pub errors: usize,
}

impl Oxc {
    pub fn new(is_module: bool) -> Self {
        let goal = if is_module { SourceType::mjs() } else { SourceType::script() };
        Self { arena: Default::default(), goal }
    }

    pub fn parse(&mut self, text: &str) -> Counts {
        self.arena.reset();
        let parsed = Parser::new(&self.arena, text, self.goal).parse();
        let statements = parsed.program.directives.len() + parsed.program.body.len();
        Counts { statements, errors: parsed.diagnostics.len() }
    }
}

pub fn tree_sitter() -> tree_sitter::Parser {
    crate::tree_sitter_parser(tree_sitter_javascript::LANGUAGE.into())
}
