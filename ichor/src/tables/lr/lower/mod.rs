//! Model to the nested form of the lowered grammar.

mod alphabet;
mod levels;
mod preferences;
mod repetition;
mod tails;
mod text;

use super::grammar::{Grammar, Nonterminal, Part, PartKind, Production, SetId};
use crate::front::model::{
    Branch, CallSite, Definition, Expr, ExprKind, Matcher, Model, Operand, Place, Terminal,
};
use crate::tables::lr::with_room;
use alphabet::Set;
use ichor_ir::{Code, Diagnostic, Layout, SharedSort, Span};
use ichor_runtime::internal::fast::Tag;
use ichor_runtime::internal::glr::Preference;
use ichor_runtime::internal::lr::{NonterminalId, Role};
use ichor_runtime::internal::plan::{NameId, RuleId};
use indexmap::IndexSet;
use repetition::Lists;
use std::collections::{HashMap, HashSet};

/// The most parts that counts and levels may multiply a grammar to.
const MAX_PARTS: usize = 2_000_000;

/// Lowers `model`. It gives a grammar unless it reports an error.
pub(crate) fn lower(model: &Model, diagnostics: &mut Vec<Diagnostic>) -> Option<Grammar> {
    lower_with(model, &mut Lists::default(), diagnostics)
}

/// Lowers a model again, with all lists of one turn starting after equally many turns, if that
/// makes a difference. `x{2,}` is `x x+`, so beside it `x+` must be `x x*` for them to be one list.
pub(super) fn lower_aligned(model: &Model) -> Option<Grammar> {
    let mut lists = Lists::default();
    lower_with(model, &mut lists, &mut Vec::new())?;
    lower_with(model, &mut lists.aligned()?, &mut Vec::new())
}

fn lower_with(
    model: &Model,
    lists: &mut Lists,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Grammar> {
    let mut lowering = Lowering {
        model,
        lists,
        sets: IndexSet::new(),
        nonterminals: Vec::new(),
        shared: HashMap::new(),
        definitions: HashMap::new(),
        recursive: HashSet::new(),
        entries: HashMap::new(),
        parts: 0,
        errors: Vec::new(),
    };
    // A rule's nonterminal has the rule's own number.
    for id in model.rule_ids() {
        lowering.reserve(Role::Rule(id), model.rule(id).span);
    }
    model.rule_ids().filter(|&id| !model.rule(id).hidden).for_each(|id| lowering.rule(id));
    lowering.write_levels();
    let mut starts: Vec<_> =
        model.entries().map(|id| (id, NonterminalId::new(id.index()))).collect();
    starts.shared_sort_by_key(|start| start.0 != model.root);

    let Lowering { sets, nonterminals, mut errors, .. } = lowering;
    if !errors.is_empty() {
        errors.shared_sort_by_key(|error| error.span);
        errors.dedup_by_key(|error| error.span);
        diagnostics.append(&mut errors);
        return None;
    }
    let Some((terminals, alphabet, sets)) = alphabet::number(model, sets) else {
        diagnostics.push(super::too_large(model, "the grammar has too many classes of characters"));
        return None;
    };
    Some(Grammar { terminals, alphabet, sets, nonterminals, starts })
}

struct Lowering<'m> {
    model: &'m Model,
    lists: &'m mut Lists,
    sets: IndexSet<Set>,
    nonterminals: Vec<Nonterminal>,
    /// The parts of rules, by content.
    shared: HashMap<(Role, Vec<Content>), NonterminalId>,
    /// What stands for each hidden rule and pattern that has been met.
    definitions: HashMap<Definition, Vec<Part>>,
    /// Those that were met more than once: if still while being lowered, they are recursive.
    recursive: HashSet<Definition>,
    /// What stands for each call of a rule with levels, until those are written.
    entries: HashMap<levels::Entry, NonterminalId>,
    /// How many parts counts and levels have made.
    parts: usize,
    errors: Vec<Diagnostic>,
}

/// A production without its spans.
type Content = (Vec<PartKind>, Option<Tag>, Vec<u32>, Option<Preference>);

impl Lowering<'_> {
    fn rule(&mut self, id: RuleId) {
        let rule = self.model.rule(id);
        let shapes: Vec<_> =
            rule.branches.iter().map(|branch| tails::of_branch(self.model, id, branch)).collect();
        let extends = tails::extended(shapes.iter().map(Vec::as_slice));
        let production = |((index, branch), extends): ((usize, &Branch), Vec<u32>)| {
            let own = NonterminalId::new(id.index());
            let mut parts =
                Vec::from_iter(branch.left.map(|it| Part::call(own, it.label, it.span)));
            parts.extend(self.body(branch));
            if let Some(Operand { label, span, .. }) = branch.right {
                let bound = Some(rule.right_bound(branch));
                parts.push(self.call(id, CallSite { label, bound, place: Place::Operand }, span));
            }
            let (node, precedence) = (branch.tag(), branch.yacc_precedence);
            let preference = self.model.antlr.as_ref().map(|_| preferences::of_branch(rule, index));
            Production { parts, node, extends, precedence, preference, span: branch.span }
        };
        self.nonterminals[id.index()].productions =
            rule.branches.iter().enumerate().zip(extends).map(production).collect();
    }

    /// A call of a visible rule.
    fn call(&mut self, id: RuleId, site: CallSite, span: Span) -> Part {
        let rule = self.model.rule(id);
        if rule.levels.is_empty() {
            return Part::call(NonterminalId::new(id.index()), site.label, span);
        }
        let (bound, is_operand) =
            (site.bound.unwrap_or(rule.all_levels()), site.place == Place::Operand);
        let entry = levels::Entry { rule: id, bound, is_operand };
        let known = self.entries.get(&entry).copied();
        let stand_in = known.unwrap_or_else(|| self.reserve(Role::Group, rule.span));
        self.entries.insert(entry, stand_in);
        Part::call(stand_in, site.label, span)
    }

    fn write_levels(&mut self) {
        let rules = self.model.rules.iter();
        let Some(largest) =
            rules.filter(|it| !it.levels.is_empty()).max_by_key(|it| it.levels.len())
        else {
            return;
        };
        let room = MAX_PARTS.saturating_sub(self.parts);
        match levels::apply(self.model, &self.nonterminals, &self.entries, room) {
            Some(written) => self.nonterminals = written,
            None => _ = self.spend(room + 1, largest.span),
        }
    }

    fn body(&mut self, branch: &Branch) -> Vec<Part> {
        match (&branch.body.kind, branch.right) {
            (ExprKind::Sequence(items), Some(_)) => {
                // The operand is the last element, so the others must each stay whole.
                let mut items: Vec<_> =
                    items.iter().map(|item| (self.expr(item), item.span)).collect();
                items.push((Vec::new(), branch.span));
                self.sequence(items)
            }
            (_, Some(_)) => {
                let parts = self.expr(&branch.body);
                self.element(parts, branch.body.span)
            }
            _ => self.expr(&branch.body),
        }
    }

    fn expr(&mut self, expr: &Expr) -> Vec<Part> {
        with_room(|| self.expr_unguarded(expr))
    }

    fn expr_unguarded(&mut self, expr: &Expr) -> Vec<Part> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Sequence(items) => {
                let items = items.iter().map(|item| (self.expr(item), item.span)).collect();
                self.sequence(items)
            }
            ExprKind::Choice(items) => {
                let shapes: Vec<_> = items.iter().map(|item| tails::of(self.model, item)).collect();
                let extends = tails::extended(shapes.iter().map(Vec::as_slice));
                let productions = (items.iter().zip(extends))
                    .map(|(item, extends)| Production {
                        extends,
                        ..plain(self.expr(item), item.span)
                    })
                    .collect();
                self.choice(productions, span)
            }
            ExprKind::Repeat(body, count) => {
                let turn = self.expr(body);
                self.repeat(turn, preferences::picked_count(self.model, body, *count), span)
            }
            ExprKind::And(body) | ExprKind::Not(body)
                if matches!(body.kind, ExprKind::Trivia(_)) =>
            {
                self.expr(body)
            }
            ExprKind::And(body) | ExprKind::Not(body) => {
                let set = self.next_of(body);
                self.guard(set, matches!(expr.kind, ExprKind::And(_)), span)
            }
            ExprKind::Eof => self.guard(Some(Set::end(self.model)), true, span),
            ExprKind::Terminal(terminal) => self.terminal(terminal, span),
            &ExprKind::Call(rule, _) if self.model.rule(rule).hidden => self.hidden(rule, span),
            &ExprKind::Call(rule, site) => vec![self.call(rule, site, span)],
            ExprKind::ClearEdge => Vec::new(),
            ExprKind::Group(tag, body) => {
                let parts = self.expr(body);
                self.node(parts, *tag, span)
            }
            ExprKind::Remember(_, body) => self.expr(body),
            ExprKind::Adjacent(_) => self.refuse("`~`", "make the adjacent parts one token", span),
            ExprKind::Trivia(_) => self.refuse("a test for trivia", "remove the test", span),
            ExprKind::Layout(layout, _) => self.refuse(
                if *layout == Layout::Indent { "`@indent`" } else { "`@samecol`" },
                "have your own lexer turn indentation into tokens",
                span,
            ),
            ExprKind::Bof => self.refuse("`@bof`", text::BOF_REMEDY, span),
            ExprKind::Native { .. } => {
                self.refuse("`@native`", "move the callback into a token", span)
            }
        }
    }

    fn terminal(&mut self, terminal: &Terminal, span: Span) -> Vec<Part> {
        let &Terminal { tag, captured, .. } = terminal;
        match &terminal.matcher {
            Matcher::Tokens(kinds) => {
                let set = self.intern(Set::tokens(self.model, kinds.clone()));
                vec![Part { kind: PartKind::Terminal { set, leaf: tag, captured }, span }]
            }
            &Matcher::Text(pattern) => {
                let mut parts = self.text(pattern, span);
                match &mut parts[..] {
                    _ if !captured => {}
                    [Part { kind: PartKind::Terminal { leaf, captured, .. }, .. }] => {
                        (*leaf, *captured) = (tag, true);
                    }
                    _ => return self.node(parts, tag, span),
                }
                parts
            }
            Matcher::RememberedToken(_) | Matcher::RememberedText(_) => self.refuse(
                "`$label` in a rule",
                "take any such token, and compare the texts afterwards",
                span,
            ),
            Matcher::NativeText(_) => {
                self.refuse("a `@native` token without a lexer", "remove `@scannerless`", span)
            }
        }
    }

    /// A hidden rule stays a rule, except where a label makes it a copy of its body, and where it
    /// is only a class of characters.
    fn hidden(&mut self, id: RuleId, span: Span) -> Vec<Part> {
        let own = NonterminalId::new(id.index());
        self.define(Definition::Rule(id), own, span, |lowering| {
            lowering.rule(id);
            let rules = &lowering.model.rules;
            let written = rules[id.index()].copy_of.unwrap_or(id);
            let is_copy = rules[id.index()].span.expansion.is_some()
                || rules[..written.index()].iter().any(|rule| rule.name == rules[id.index()].name);
            let productions = lowering.nonterminals[own.index()].productions.clone();
            if is_copy && lowering.model.yacc.is_none() {
                Some(lowering.choice(productions, span))
            } else {
                lowering.one_class(&productions, span).map(|part| vec![part])
            }
        })
    }

    /// What stands for a definition: what `lower` offers, unless it is recursive, and else `own`.
    fn define(
        &mut self,
        definition: Definition,
        own: NonterminalId,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Option<Vec<Part>>,
    ) -> Vec<Part> {
        if self.definitions.contains_key(&definition) {
            self.recursive.insert(definition);
        } else {
            self.definitions.insert(definition, vec![Part::call(own, NameId::NONE, span)]);
            if let Some(parts) = lower(self).filter(|_| !self.recursive.contains(&definition)) {
                self.definitions.insert(definition, parts);
            }
        }
        self.definitions[&definition].iter().map(|&part| Part { span, ..part }).collect()
    }

    /// The terminals that `expr` allows next, if it is one that look-ahead may test.
    fn next_of(&self, expr: &Expr) -> Option<Set> {
        match &expr.kind {
            ExprKind::Terminal(terminal) => match &terminal.matcher {
                Matcher::Tokens(kinds) => Some(Set::tokens(self.model, kinds.clone())),
                &Matcher::Text(id) => self.next_character(self.model.lexicon.pattern(id)),
                Matcher::NativeText(_)
                | Matcher::RememberedToken(_)
                | Matcher::RememberedText(_) => None,
            },
            ExprKind::Eof => Some(Set::end(self.model)),
            ExprKind::Sequence(items) if items.len() != 1 => None,
            ExprKind::Sequence(_) | ExprKind::Choice(_) | ExprKind::Group(..) => {
                Set::union_of(expr.children().iter().map(|item| self.next_of(item)))
            }
            _ => None,
        }
    }

    fn guard(&mut self, set: Option<Set>, wanted: bool, span: Span) -> Vec<Part> {
        let Some(set) = set else {
            let (construct, remedy) = if self.model.lexicon.vocabulary.scannerless {
                ("look-ahead at more than one character", "test one character, a class or `@eof`")
            } else {
                (
                    "look-ahead at a rule or at more than one token",
                    "write out one token, a string, `@eof` or a choice of those",
                )
            };
            return self.refuse(construct, remedy, span);
        };
        let set = self.intern(if wanted { set } else { set.negated() });
        vec![Part { kind: PartKind::Guard(set), span }]
    }

    fn sequence(&mut self, items: Vec<(Vec<Part>, Span)>) -> Vec<Part> {
        let count = items.len();
        let mut parts: Vec<Part> = Vec::new();
        for (index, (item, span)) in items.into_iter().enumerate() {
            for mut part in if index + 1 < count { self.element(item, span) } else { item } {
                if let Some(&Part { kind: PartKind::Guard(guard), .. }) = parts.last()
                    && let PartKind::Terminal { set, .. } | PartKind::Guard(set) = &mut part.kind
                {
                    *set =
                        self.intern(self.sets[guard.index()].intersection(&self.sets[set.index()]));
                    parts.pop();
                }
                parts.push(part);
            }
        }
        parts
    }

    /// Keeps one element whole, where its length does not follow from that of one symbol.
    fn element(&mut self, parts: Vec<Part>, span: Span) -> Vec<Part> {
        if parts.iter().filter(|part| matches!(part.kind, PartKind::Call(..))).count() < 2 {
            return parts;
        }
        self.share(Role::Group, vec![plain(parts, span)], span)
    }

    fn node(&mut self, parts: Vec<Part>, tag: Tag, span: Span) -> Vec<Part> {
        self.share(Role::Group, vec![Production { node: Some(tag), ..plain(parts, span) }], span)
    }

    fn choice(&mut self, productions: Vec<Production>, span: Span) -> Vec<Part> {
        match self.one_class(&productions, span) {
            Some(part) => vec![part],
            None => self.share(Role::Group, productions, span),
        }
    }

    /// A call of the one nonterminal that has this content.
    fn share(&mut self, role: Role, mut productions: Vec<Production>, span: Span) -> Vec<Part> {
        if let Some(antlr) = &self.model.antlr {
            preferences::rank(role, &mut productions, antlr.non_greedy.contains(&span));
        }
        let content = |production: &Production| {
            let kinds = production.parts.iter().map(|part| part.kind).collect();
            (kinds, production.node, production.extends.clone(), production.preference)
        };
        let key = (role, productions.iter().map(content).collect());
        let id = *self.shared.entry(key).or_insert_with(|| {
            self.nonterminals.push(Nonterminal { role, span, productions });
            NonterminalId::new(self.nonterminals.len() - 1)
        });
        vec![Part::call(id, NameId::NONE, span)]
    }

    fn reserve(&mut self, role: Role, span: Span) -> NonterminalId {
        self.nonterminals.push(Nonterminal { role, span, productions: Vec::new() });
        NonterminalId::new(self.nonterminals.len() - 1)
    }

    fn intern(&mut self, set: Set) -> SetId {
        SetId::new(self.sets.insert_full(set).0)
    }

    /// Whether there is room for `parts` more.
    fn spend(&mut self, parts: usize, span: Span) -> bool {
        let had_room = self.parts <= MAX_PARTS;
        self.parts = self.parts.saturating_add(parts);
        if had_room && self.parts > MAX_PARTS {
            let message = format!("counts and levels multiply the rules past {MAX_PARTS} symbols");
            self.errors.push(Diagnostic { span, ..super::too_large(self.model, message) });
        }
        self.parts <= MAX_PARTS
    }

    fn refuse(&mut self, construct: &str, remedy: &str, span: Span) -> Vec<Part> {
        let engines = match self.model.engine {
            Some(ichor_ir::Engine::Lr) => "`lr`",
            Some(_) => "`glr`",
            None => "a context-free grammar",
        };
        let owner = super::owner(self.model, span);
        let message = format!("`{owner}` uses {construct}, which {engines} cannot run");
        let help = format!("{remedy}, or use `@engine peg`");
        self.errors.push(Diagnostic::error(Code::NeedsPeg, span, message, help));
        Vec::new()
    }
}

fn plain(parts: Vec<Part>, span: Span) -> Production {
    Production { parts, span, ..Production::default() }
}
