//! Writes out what pest does unasked: skipping blanks, and passing atomicity down.
//!
//! In pest, what a rule does depends on who calls it. Here each rule is written out once for each
//! way in which it is called, and one that is atomic all the way down becomes a token.

use std::collections::{HashMap, HashSet};

use ichor_ir::{Count, Expr, ExprKind, Name, Rule, SharedSort, Span, Token, TokenBody};
use indexmap::IndexMap;

use crate::document::{Atomicity, Document};
use crate::rule_graph::{Rules, body_of, node_name};
use crate::{exprs, read};

/// One way in which a rule is run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Instance {
    rule: usize,
    form: Form,
    /// What holds inside it.
    atomicity: Atomicity,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Node,
    Hidden,
    Token,
}

struct Specialiser<'a> {
    written: IndexMap<String, Rule>,
    marks: Vec<Option<Atomicity>>,
    /// Whether each rule reaches a `$` or `!` rule, which makes a node even under `@`, or the
    /// stack, which a token cannot use.
    escapes_atomicity: Vec<bool>,
    has_blanks: bool,
    /// The call that skips blanks, once it is needed.
    skip: Option<Expr>,
    names: IndexMap<Instance, String>,
    /// How many of `names` are written out.
    done: usize,
    rules: &'a mut Rules,
    tokens: Vec<Token>,
}

/// Replaces the rules with their instances, and gives those that are tokens.
pub fn specialise_by_atomicity(rules: &mut Rules, documents: &[Document]) -> Vec<Token> {
    let definitions = documents.iter().flat_map(|document| &document.definitions);
    let marked: HashMap<Span, Atomicity> =
        definitions.filter_map(|it| Some((it.rule.name.span, it.atomicity?))).collect();
    let marks: Vec<_> =
        rules.by_name.values().map(|it| marked.get(&it.name.span).copied()).collect();
    let uses_stack = |rule: &Rule| {
        let mut parts = rule.branches().flat_map(|branch| branch.body.descendants());
        parts.any(|it| matches!(it.kind, ExprKind::Native(_)) || exprs::is_to_be_pushed(it))
    };
    let escaping = (0..marks.len()).filter(|&it| {
        marks[it].is_some_and(|it| it != Atomicity::Atomic) || uses_stack(&rules.by_name[it])
    });
    let escapes_atomicity = rules.reaching(escaping);
    let root = rules.by_name.get_index_of(&rules.root.text).unwrap_or(0);
    let written = std::mem::take(&mut rules.by_name);
    let mut specialiser = Specialiser {
        has_blanks: written.keys().any(|name| read::is_skipped(name)),
        written,
        marks,
        escapes_atomicity,
        skip: None,
        names: IndexMap::new(),
        done: 0,
        rules,
        tokens: Vec::new(),
    };
    specialiser.rules.root.text = specialiser.start_from(root);
    let mut called = HashSet::new();
    let mut counted = 0;
    for rule in 0..specialiser.written.len() {
        called.extend(specialiser.names[counted..].keys().map(|instance| instance.rule));
        counted = specialiser.names.len();
        if !called.contains(&rule) {
            specialiser.start_from(rule);
        }
    }
    specialiser.tokens.shared_sort_by_key(|token| token.name.span);
    specialiser.tokens
}

impl Specialiser<'_> {
    /// Writes out all that a parse from `rule` needs, and gives the name to start it by.
    fn start_from(&mut self, rule: usize) -> String {
        let mut first = self.instance(rule, Atomicity::NonAtomic, false);
        first.form = if first.form == Form::Token { Form::Node } else { first.form };
        let name = self.name_of(first);
        while let Some((&instance, name)) = self.names.get_index(self.done) {
            self.write(instance, name.clone());
            self.done += 1;
        }
        name
    }

    fn instance(&self, rule: usize, caller: Atomicity, in_token: bool) -> Instance {
        use Atomicity::{Atomic, Compound, NonAtomic};
        let written = &self.written[rule];
        let is_blank = read::is_skipped(&written.name.text);
        let (makes_node, atomicity) = match self.marks[rule] {
            Some(NonAtomic) if is_blank => (false, Atomic),
            Some(mark @ (Compound | NonAtomic)) => (true, mark),
            mark => {
                let inside = if is_blank || mark.is_some() { Atomic } else { caller };
                (!written.hidden && caller != Atomic, inside)
            }
        };
        let is_leaf = makes_node && atomicity == Atomic && !self.escapes_atomicity[rule];
        let form = match makes_node {
            _ if in_token || is_leaf => Form::Token,
            true => Form::Node,
            false => Form::Hidden,
        };
        // Where no blanks are skipped, `$` and `!` are the same, and need no copy each.
        let skips_nothing = !self.has_blanks || self.is_one_item(written);
        let atomicity = if atomicity == Compound && skips_nothing { NonAtomic } else { atomicity };
        Instance { rule, form, atomicity }
    }

    fn is_one_item(&self, rule: &Rule) -> bool {
        let mut parts = rule.branches().flat_map(|branch| branch.body.descendants());
        !parts.any(|part| {
            matches!(part.kind, ExprKind::Sequence(_) | ExprKind::Repeat(..) | ExprKind::Rule(_))
        })
    }

    /// The instance that a caller outside all atomic rules gets keeps the rule's name.
    fn name_of(&mut self, instance: Instance) -> String {
        if let Some(name) = self.names.get(&instance) {
            return name.clone();
        }
        let usual = self.instance(instance.rule, Atomicity::NonAtomic, false);
        let name = &self.written[instance.rule].name.text;
        let name = match instance.form {
            Form::Token => name.clone(),
            _ if instance.atomicity == usual.atomicity && instance.form == usual.form => {
                name.clone()
            }
            Form::Node if usual.form == Form::Token => name.clone(),
            _ if instance.atomicity == Atomicity::Atomic => {
                self.rules.namer.fresh(&format!("{name}_atomic"))
            }
            _ => self.rules.namer.fresh(&format!("{name}_compound")),
        };
        self.names.insert(instance, name.clone());
        name
    }

    fn write(&mut self, instance: Instance, name: String) {
        let written = self.written[instance.rule].clone();
        let mut body = body_of(&written);
        if instance.atomicity == Atomicity::Atomic && instance.form != Form::Node {
            body = tail_call_as_loop(body, &written.name.text);
        }
        let body = self.lower(body, instance);
        let name = Name { text: name, ..written.name };
        if instance.form == Form::Token {
            let token = Token::new(name, TokenBody::Pattern(body));
            return self.tokens.push(Token { docs: written.docs, ..token });
        }
        let node_name = Some(node_name(&written).to_owned()).filter(|it| *it != name.text);
        let hidden = instance.form == Form::Hidden;
        let rule = Rule::new(name, exprs::alternatives_of(body));
        self.rules.insert(Rule { hidden, node_name, docs: written.docs, ..rule });
    }

    fn call(&mut self, rule: usize, caller: Atomicity, in_token: bool, span: Span) -> Expr {
        let callee = self.instance(rule, caller, in_token);
        let kind = if callee.form == Form::Token { ExprKind::Token } else { ExprKind::Rule };
        kind(self.name_of(callee)).at(span)
    }

    fn lower(&mut self, mut expr: Expr, within: Instance) -> Expr {
        let span = expr.span;
        let skips = self.has_blanks && within.atomicity == Atomicity::NonAtomic;
        if exprs::is_muted(&expr) {
            return exprs::take(&mut expr.children_mut()[0]);
        }
        for child in expr.children_mut() {
            *child = self.lower(exprs::take(child), within);
        }
        if exprs::is_to_be_pushed(&expr) {
            return exprs::pushed(
                exprs::take(&mut expr.children_mut()[0]),
                ichor_ir::StackOperation::Push,
            );
        }
        match expr.kind {
            ExprKind::Rule(name) => {
                let rule = self.written.get_index_of(&name).unwrap_or(within.rule);
                self.call(rule, within.atomicity, within.form == Form::Token, span)
            }
            ExprKind::Capture(_, body) | ExprKind::Group(body)
                if within.atomicity == Atomicity::Atomic =>
            {
                *body
            }
            ExprKind::Sequence(items) if skips => {
                let mut spaced = Vec::new();
                for item in items {
                    spaced.extend((!spaced.is_empty()).then(|| self.skip(span)));
                    spaced.push(item);
                }
                exprs::sequence(spaced, span)
            }
            ExprKind::Repeat(body, count) if skips && count != Count::OPTIONAL => {
                self.repeat_with_blanks(*body, count, span, within)
            }
            kind => kind.at(span),
        }
    }

    /// pest writes `x+` as `x ~ x*`, and `x{1,2}` as `x ~ x?`. So blanks are taken after the last
    /// turn that must be there, whether or not another follows.
    fn repeat_with_blanks(
        &mut self,
        turn: Expr,
        count: Count,
        span: Span,
        within: Instance,
    ) -> Expr {
        let owner = &self.written[within.rule].name.text;
        let turn = if super::is_small(&turn) { turn } else { self.rules.add_part(owner, turn) };
        let skip = self.skip(span);
        let run = |turn: &Expr, min, max| {
            exprs::separated(turn.clone(), skip.clone(), turn.clone(), Count { min, max }, span)
        };
        let optional = |body| exprs::repeat(body, Count::OPTIONAL, span);
        let needed = (count.min > 0).then(|| run(&turn, count.min, Some(count.min)));
        let spare = match count.max.map(|max| max - count.min) {
            Some(0) => None,
            Some(spare) => Some(run(&optional(turn), spare, Some(spare))),
            None => Some(optional(run(&turn, 1, None))),
        };
        let between = (needed.is_some() && spare.is_some()).then_some(skip.clone());
        exprs::sequence([needed, between, spare].into_iter().flatten(), span)
    }

    fn skip(&mut self, span: Span) -> Expr {
        if let Some(skip) = &self.skip {
            return skip.kind.clone().at(span);
        }
        let blanks = ["WHITESPACE", "COMMENT"].map(|name| self.written.get_index_of(name));
        let blanks: Vec<usize> = blanks.into_iter().flatten().collect();
        let at = self.written[blanks[0]].name.span;
        let calls = blanks.iter().map(|&rule| self.call(rule, Atomicity::NonAtomic, false, at));
        let run = exprs::repeat(exprs::choice(calls.collect(), at), Count::STAR, at);
        let name = Name { text: self.rules.namer.fresh("skip"), span: at };
        let call = exprs::rule(&name.text, span);
        // Blanks may stand almost anywhere, so they would crowd every list of what is expected.
        let display_name = Some(String::new());
        self.rules.insert(Rule { hidden: true, display_name, ..Rule::new(name, [run]) });
        self.skip.insert(call).clone()
    }
}

/// `a (b self)?`, pest's idiom for a string's inside, as `a (b a)*`, which needs no stack.
fn tail_call_as_loop(body: Expr, own_name: &str) -> Expr {
    if let ExprKind::Sequence(items) = &body.kind
        && let [head @ .., Expr { kind: ExprKind::Repeat(tail, Count::OPTIONAL), span }] =
            &items[..]
        && let ExprKind::Sequence(tail) = &tail.kind
        && let [link @ .., Expr { kind: ExprKind::Rule(callee), .. }] = &tail[..]
        && callee == own_name
    {
        let turn = exprs::sequence(link.iter().chain(head).cloned(), *span);
        let turns = exprs::repeat(turn, Count::STAR, *span);
        return exprs::sequence(head.iter().cloned().chain([turns]), body.span);
    }
    body
}
