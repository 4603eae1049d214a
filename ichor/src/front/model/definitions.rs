//! Rules and patterns alike, for questions about which uses which.

use super::{ExprKind, Matcher, Model, PatternKind, Terminal};
use ichor_ir::Span;
use ichor_runtime::internal::plan::{PatternId, RuleId};

/// Something that has a body, and that other bodies may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    Rule(RuleId),
    Pattern(PatternId),
}

impl Model {
    pub fn definitions(&self) -> impl Iterator<Item = Definition> + use<> {
        let patterns = self.lexicon.pattern_ids().map(Definition::Pattern);
        self.rule_ids().map(Definition::Rule).chain(patterns)
    }

    pub fn name_of(&self, definition: Definition) -> &str {
        match definition {
            Definition::Rule(id) => &self.rule(id).name,
            Definition::Pattern(id) => {
                self.lexicon.patterns[id.index()].name.as_deref().unwrap_or("/…/")
            }
        }
    }

    pub fn span_of(&self, definition: Definition) -> Span {
        match definition {
            Definition::Rule(id) => self.rule(id).span,
            Definition::Pattern(id) => self.lexicon.patterns[id.index()].span,
        }
    }

    /// The definitions that this one's body matches, operands included, and where. A token from the
    /// lexer and the rules of a callback are not among them.
    pub fn uses(&self, definition: Definition) -> Vec<(Definition, Span)> {
        match definition {
            Definition::Pattern(id) => (self.lexicon.pattern(id).descendants())
                .filter_map(|pattern| match pattern.kind {
                    PatternKind::Reference(used) => Some((Definition::Pattern(used), pattern.span)),
                    _ => None,
                })
                .collect(),
            Definition::Rule(id) => {
                let rule = self.rule(id);
                let operands = rule.branches.iter().flat_map(|it| it.left.iter().chain(&it.right));
                let named = rule.expressions().filter_map(|expr| match expr.kind {
                    ExprKind::Call(used, _) => Some((Definition::Rule(used), expr.span)),
                    ExprKind::Terminal(Terminal { matcher: Matcher::Text(used), .. }) => {
                        Some((Definition::Pattern(used), expr.span))
                    }
                    _ => None,
                });
                operands.map(|operand| (definition, operand.span)).chain(named).collect()
            }
        }
    }
}
