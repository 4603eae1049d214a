//! The plain twin of the machine: a recursive interpreter of the model, with no memo and no guards.

use crate::front::model::{Bar, Branch, Expr, ExprKind, Level, Matcher, Model, Place};
use ichor_ir::Layout;
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::lexer::Scanner;
use ichor_runtime::internal::plan::{KindId, NameId, Plan, RuleId, TokenKind};
use std::collections::BTreeSet;
use std::ops::Range;

/// The depth, name, label and span of each node, parents first; or an error's offset and set.
pub(super) type Outcome =
    Result<Vec<(usize, String, String, Range<usize>)>, (usize, BTreeSet<String>)>;

struct Token {
    kind: TokenKind,
    span: Range<usize>,
    trivia: Vec<TokenKind>,
}

struct Node {
    tag: Tag,
    positions: Range<usize>,
    children: Vec<Node>,
}

/// The position after a match, and its captures.
type Match = Option<(usize, Vec<Node>)>;

#[derive(Clone, Copy)]
struct Context {
    indent: usize,
    /// Failures count only before this position.
    ceiling: usize,
}

struct Reference<'a> {
    model: &'a Model,
    source: &'a str,
    scanner: Scanner<'a>,
    /// The last is the end. Without a lexer, one for each byte.
    tokens: Vec<Token>,
    /// The branches along the right edge of the latest match, each with its rule's name.
    edge: Vec<(NameId, &'a Branch)>,
    furthest: usize,
    expected: BTreeSet<KindId>,
}

/// Parses `source`, which is ASCII, with a grammar that has no modes or callbacks.
pub(super) fn parse(model: &Model, plan: &Plan, source: &str) -> Outcome {
    let mut scanner = Scanner::new(plan, source, 100);
    let (mut tokens, mut trivia, mut offset) = (Vec::<Token>::new(), Vec::new(), 0);
    while offset < source.len() {
        let found = scanner.longest(plan.vocabulary.start_mode, offset);
        let (kind, end) =
            found.map_or((TokenKind::UNMATCHED, offset + 1), |found| (found.kind, found.end));
        if plan.vocabulary.kind(kind).trivia {
            trivia.push(kind);
        } else {
            tokens.push(Token { kind, span: offset..end, trivia: std::mem::take(&mut trivia) });
        }
        offset = end;
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token { kind: TokenKind::END, span: end..end, trivia });

    let mut reference = Reference {
        model,
        source,
        scanner,
        tokens,
        edge: Vec::new(),
        furthest: 0,
        expected: BTreeSet::new(),
    };
    let context = Context { indent: 0, ceiling: usize::MAX };
    let root = reference.rule(model.root, model.rule(model.root).all_levels(), 0, context);
    match root.filter(|root| reference.at_end(root.0, context).is_some()) {
        Some((_, nodes)) => {
            let mut rows = Vec::new();
            reference.flatten(&nodes[0], 0, 0, &mut rows);
            Ok(rows)
        }
        None => {
            let names =
                reference.expected.iter().map(|&leaf| plan.schema.kind(leaf).expected.to_string());
            Err((reference.tokens[reference.furthest].span.start, names.collect()))
        }
    }
}

fn label(nodes: &mut [Node], label: NameId) {
    if label != NameId::NONE {
        nodes[0].tag.label = label;
    }
}

impl<'a> Reference<'a> {
    fn rule(&mut self, id: RuleId, bound: Level, at: usize, context: Context) -> Match {
        let rule = self.model.rule(id);
        let mut heads = rule.branches.iter().filter(|branch| branch.left.is_none());
        let (mut end, mut nodes) = heads.find_map(|head| {
            let (end, children) = self.branch(id, head, at, context)?;
            Some((end, self.close(id, head, at..end, children)))
        })?;
        loop {
            let edge = self.edge.clone();
            let is_allowed = |tail: &&Branch| {
                let applies = |bar: Bar| {
                    edge.iter()
                        .any(|&(family, branch)| family == rule.capture && bar.applies_to(branch))
                };
                tail.left.is_some()
                    && tail.level < bound
                    && !rule.bars_of(tail).into_iter().flatten().any(applies)
            };
            let mut tails = rule.branches.iter().filter(is_allowed);
            let Some((tail, matched)) =
                tails.find_map(|tail| Some((tail, self.branch(id, tail, end, context)?)))
            else {
                self.edge = edge;
                return Some((end, nodes));
            };
            label(&mut nodes, tail.left?.label);
            nodes.extend(matched.1);
            (end, nodes) = (matched.0, self.close(id, tail, at..matched.0, nodes));
        }
    }

    /// The nodes that a branch makes of its captures.
    fn close(
        &mut self,
        id: RuleId,
        branch: &'a Branch,
        positions: Range<usize>,
        children: Vec<Node>,
    ) -> Vec<Node> {
        self.edge.push((self.model.rule(id).capture, branch));
        match branch.kind.filter(|_| !branch.is_transparent) {
            Some(kind) => vec![Node { tag: Tag::plain(kind), positions, children }],
            None => children,
        }
    }

    fn branch(&mut self, id: RuleId, branch: &Branch, at: usize, context: Context) -> Match {
        self.edge.clear();
        let (end, mut nodes) = self.expression(&branch.body, at, context)?;
        let Some(right) = branch.right else { return Some((end, nodes)) };
        let (end, mut operand) =
            self.rule(id, self.model.rule(id).right_bound(branch), end, context)?;
        label(&mut operand, right.label);
        nodes.extend(operand);
        Some((end, nodes))
    }

    /// A match that takes nothing, like a failure, leaves the edge as it was.
    fn expression(&mut self, expr: &Expr, at: usize, context: Context) -> Match {
        let before = self.edge.clone();
        let matched = self.expression_and_edge(expr, at, context);
        if matched.as_ref().is_none_or(|matched| matched.0 == at) {
            self.edge = before;
        }
        matched
    }

    fn expression_and_edge(&mut self, expr: &Expr, at: usize, context: Context) -> Match {
        let quiet = Context { ceiling: 0, ..context };
        let holds = match &expr.kind {
            ExprKind::Sequence(items) => {
                return items.iter().try_fold((at, Vec::new()), |(at, mut nodes), item| {
                    let (end, more) = self.expression(item, at, context)?;
                    nodes.extend(more);
                    Some((end, nodes))
                });
            }
            ExprKind::Choice(items) => {
                return items.iter().find_map(|item| self.expression(item, at, context));
            }
            ExprKind::Repeat(body, count) => {
                let (mut end, mut nodes, mut turns) = (at, Vec::new(), 0);
                while count.max != Some(turns)
                    && let Some(turn) = self.expression(body, end, context)
                {
                    (end, turns) = (turn.0, turns + 1);
                    nodes.extend(turn.1);
                }
                return (turns >= count.min).then_some((end, nodes));
            }
            ExprKind::Terminal(terminal) => {
                let end = match &terminal.matcher {
                    Matcher::Tokens(kinds) => {
                        kinds.contains(self.tokens[at].kind.index()).then_some(at + 1)
                    }
                    Matcher::Text(pattern) => self.scanner.matches(*pattern, at),
                    Matcher::NativeText(_) => None,
                    Matcher::RememberedToken(_) | Matcher::RememberedText(_) => {
                        unreachable!("random grammars remember no text")
                    }
                };
                let end = end.or_else(|| self.fail(at, context, Some(terminal.tag.kind)))?;
                self.edge.clear();
                let leaf = Node { tag: terminal.tag, positions: at..end, children: Vec::new() };
                return Some((end, Vec::from_iter(terminal.captured.then_some(leaf))));
            }
            ExprKind::Call(id, site) => {
                let rule = self.model.rule(*id);
                let (end, mut nodes) =
                    self.rule(*id, site.bound.unwrap_or(rule.all_levels()), at, context)?;
                // The edge goes on through an operand, and through a copy that was made for one.
                if site.place != Place::Operand {
                    self.edge
                        .retain(|&(family, _)| rule.copy_of.is_some() && family != rule.capture);
                }
                label(&mut nodes, site.label);
                return Some((end, nodes));
            }
            ExprKind::Group(tag, body) => {
                let (end, children) = self.expression(body, at, context)?;
                return Some((end, vec![Node { tag: *tag, positions: at..end, children }]));
            }
            ExprKind::Remember(..) => unreachable!("random grammars remember no text"),
            ExprKind::Adjacent(body) if self.tokens[at].trivia.is_empty() => {
                return self.expression(body, at, context);
            }
            ExprKind::Adjacent(body) => {
                let context = Context { ceiling: context.ceiling.min(at + 1), ..context };
                let matched = self.expression(body, at, context).filter(|matched| matched.0 == at);
                return matched.or_else(|| self.fail(at, context, None));
            }
            ExprKind::Layout(layout, body) => {
                let before = &self.source[..self.tokens[at].span.start];
                let column = before.len() - before.rfind('\n').map_or(0, |newline| newline + 1) + 1;
                let (holds, indent) = match layout {
                    Layout::Indent => (column > context.indent, column),
                    Layout::SameColumn => (column == context.indent.max(1), context.indent),
                };
                if holds && self.tokens[at].kind != TokenKind::END {
                    return self.expression(body, at, Context { indent, ..context });
                }
                false
            }
            ExprKind::Eof => return self.at_end(at, context),
            ExprKind::And(body) => self.expression(body, at, quiet).is_some(),
            ExprKind::Not(body) => self.expression(body, at, quiet).is_none(),
            ExprKind::Trivia(kinds) => {
                self.tokens[at].trivia.iter().any(|kind| kinds.contains(kind.index()))
            }
            ExprKind::ClearEdge => true,
            ExprKind::Bof => at == 0,
            ExprKind::Native { .. } => false,
        };
        if holds { Some((at, Vec::new())) } else { self.fail(at, context, None) }
    }

    fn at_end(&mut self, at: usize, context: Context) -> Match {
        match self.tokens[at].kind {
            TokenKind::END => Some((at, Vec::new())),
            _ => self.fail(at, context, Some(KindId::END)),
        }
    }

    fn fail<T>(&mut self, at: usize, context: Context, leaf: Option<KindId>) -> Option<T> {
        if (self.furthest..context.ceiling).contains(&at) {
            if at > self.furthest {
                (self.furthest, self.expected) = (at, BTreeSet::new());
            }
            self.expected.extend(leaf);
        }
        None
    }

    /// An empty node stands after the token before it, but not before `floor`, its parent's start.
    fn flatten(
        &self,
        node: &Node,
        depth: usize,
        floor: usize,
        rows: &mut Vec<(usize, String, String, Range<usize>)>,
    ) {
        let Range { start, end } = node.positions;
        let after = end.checked_sub(1).map_or(0, |last| self.tokens[last].span.end).max(floor);
        let span = if start == end { after..after } else { self.tokens[start].span.start..after };
        let schema = &self.model.schema;
        let (name, label) =
            (&schema.kind(node.tag.kind).name, &schema.names[node.tag.label.index()]);
        rows.push((depth, name.to_string(), label.to_string(), span.clone()));
        node.children.iter().for_each(|child| self.flatten(child, depth + 1, span.start, rows));
    }
}
