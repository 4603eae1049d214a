//! From a query as it is written to its tests and programs, with each part checked in its place.

use crate::error::Problem;
use crate::grammar::{Grammar, Place};
use crate::pattern::{Compiled, Label, Operation, Pattern, Program, Start, Test, TestId};
use crate::predicate::Predicate;
use crate::syntax::{Argument, Call, Form, Item, Sequence, Word, Written};
use fixedbitset::FixedBitSet;
use ichor_runtime::internal::bytes::{QuotedBytes, encode};
use ichor_runtime::internal::plan::{Content, KindClass};
use ichor_runtime::internal::tree::plan_of;
use ichor_runtime::{KindId, Parser};

/// A program takes time and memory for each of its operations at each child.
const MOST_OPERATIONS: usize = 2000;

type Result<T> = std::result::Result<T, Problem>;

pub(crate) fn compile(parser: &Parser, patterns: &[Written]) -> Result<Compiled> {
    let grammar = Grammar::new(plan_of(parser));
    let query = Compiled {
        fingerprint: grammar.plan.schema.fingerprint,
        node_starts: vec![Vec::new(); grammar.slots()],
        token_starts: vec![Vec::new(); grammar.slots()],
        anonymous: grammar.kinds_where(|kind| kind.class == KindClass::Anonymous),
        ..Compiled::default()
    };
    let mut compiler = Compiler { grammar: &grammar, query, captured: Vec::new() };
    patterns.iter().try_for_each(|pattern| compiler.pattern(pattern))?;
    let mut query = compiler.query;
    let slots = grammar.plan.vocabulary.kinds.iter().map(|kind| kind.leaf.index());
    let is_start = |&slot: &usize| slot >= KindId::RESERVED && !query.token_starts[slot].is_empty();
    query.token_slots = slots.map(|slot| Some(slot).filter(is_start)).collect();
    if query.token_starts.iter().all(Vec::is_empty) {
        query.token_starts.clear();
    }
    if grammar.plan.vocabulary.scannerless && query.tests.iter().any(|it| !it.tokens.is_clear()) {
        query.strings =
            (0..grammar.slots()).map(|slot| strings(&grammar, KindId::new(slot))).collect();
    }
    Ok(query)
}

/// The strings that can stand in a node without being captured, the longest first.
fn strings(grammar: &Grammar, parent: KindId) -> Vec<(Vec<u8>, KindId)> {
    let schema = &grammar.plan.schema;
    let string = |content| match content {
        Content::Token(kind) => Some((encode(schema.kind(kind).fixed_text.as_deref()?), kind)),
        _ => None,
    };
    let mut strings: Vec<_> = schema.contents_of(parent).into_iter().filter_map(string).collect();
    strings.retain(|(text, _)| !text.is_empty());
    strings.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
    strings
}

struct Compiler<'g> {
    grammar: &'g Grammar<'g>,
    query: Compiled,
    /// The names that the present pattern has captured so far.
    captured: Vec<usize>,
}

/// Where an item stands, and what it has from the groups and choices around it.
#[derive(Clone)]
struct Context<'c> {
    place: &'c Place,
    label: Option<&'c Word>,
    captures: Vec<usize>,
}

impl Item {
    /// Whether it always takes exactly one sibling, its own quantifier aside.
    fn takes_one(&self) -> bool {
        let is_single = |item: &Item| !item.may_be_absent && !item.may_repeat && item.takes_one();
        match &self.form {
            Form::Choice(items) => items.iter().all(is_single),
            Form::Group(Sequence { items, .. }) => {
                matches!(&items[..], [(_, only)] if is_single(only))
            }
            _ => true,
        }
    }

    /// Whether it can match with no sibling, its own quantifier aside.
    fn may_take_none(&self) -> bool {
        let is_nullable = |item: &Item| item.may_be_absent || item.may_take_none();
        match &self.form {
            Form::Choice(items) => items.iter().any(is_nullable),
            Form::Group(sequence) => sequence.items.iter().all(|(_, item)| is_nullable(item)),
            _ => false,
        }
    }

    fn has_captures(&self) -> bool {
        !self.captures.is_empty()
            || match &self.form {
                Form::Choice(items) => items.iter().any(Self::has_captures),
                Form::Group(children) | Form::Node { children, .. } => {
                    children.items.iter().any(|(_, item)| item.has_captures())
                }
                Form::Any | Form::Text(_) => false,
            }
    }
}

impl Compiler<'_> {
    fn pattern(&mut self, Written { item, predicates }: &Written) -> Result<()> {
        self.captured.clear();
        let captures = Vec::from_iter((!item.has_captures()).then(|| self.capture("match")));
        let context = Context { place: &self.grammar.anywhere, label: None, captures };
        let (index, mut siblings) = (self.query.patterns.len(), None);
        if item.takes_one() && !item.may_repeat {
            let context = self.enter(item, &context);
            for id in self.tests(item, &context)? {
                let test = &self.query.tests[id.index()];
                let start = |slot| {
                    (
                        index,
                        if test.takes_all_of(slot) { Start::Always(id) } else { Start::Itself(id) },
                    )
                };
                test.nodes.ones().for_each(|slot| self.query.node_starts[slot].push(start(slot)));
                test.tokens.ones().for_each(|slot| self.query.token_starts[slot].push(start(slot)));
            }
        } else {
            let mut program = self.program([(false, item)], false, &context)?;
            // A comment stands outside of every node that starts where the one after it does.
            program.sees_leading_trivia =
                !program.required.is_empty() && !program.tokens.is_disjoint(&self.grammar.trivia);
            siblings = Some(program);
            self.query
                .node_starts
                .iter_mut()
                .for_each(|starts| starts.push((index, Start::Children)));
        }
        let (settings, conditions): (Vec<_>, Vec<_>) =
            predicates.iter().partition(|it| it.name.text == "#set!");
        let predicates =
            conditions.into_iter().map(|call| Predicate::new(call, |name| self.captured(name)));
        let predicates = predicates.collect::<Result<_>>()?;
        let properties = settings.into_iter().map(property).collect::<Result<_>>()?;
        self.query.patterns.push(Pattern { predicates, properties, siblings });
        Ok(())
    }

    fn capture(&mut self, name: &str) -> usize {
        let names = &mut self.query.capture_names;
        let index = names.iter().position(|known| known == name).unwrap_or(names.len());
        names.extend((index == names.len()).then(|| name.to_owned()));
        self.captured.push(index);
        index
    }

    fn captured(&self, Word { text, span }: &Word) -> Result<usize> {
        let names = self.captured.iter().map(|&index| (index, &*self.query.capture_names[index]));
        names.clone().find(|(_, name)| name == text).map(|(index, _)| index).ok_or_else(|| {
            Problem::new(*span, format!("this pattern captures no `@{text}`"))
                .suggest(text, names.map(|it| it.1))
        })
    }

    /// `context`, with the label and the captures of `item`.
    fn enter<'c>(&mut self, item: &'c Item, context: &Context<'c>) -> Context<'c> {
        let own: Vec<_> = item.captures.iter().map(|name| self.capture(&name.text)).collect();
        let captures = [&context.captures[..], &own].concat();
        Context { place: context.place, label: item.label.as_ref().or(context.label), captures }
    }

    /// The tests of an item that takes one sibling, and has been entered.
    fn tests<'c>(&mut self, item: &'c Item, context: &Context<'c>) -> Result<Vec<TestId>> {
        let parts: Vec<_> = match &item.form {
            Form::Choice(items) => items.iter().collect(),
            Form::Group(sequence) => sequence.items.iter().map(|(_, item)| item).collect(),
            form => {
                let test = self.test(form, context)?;
                self.query.tests.push(test);
                return Ok(vec![TestId::new(self.query.tests.len() - 1)]);
            }
        };
        let mut tests = Vec::new();
        for part in parts {
            let context = self.enter(part, context);
            tests.extend(self.tests(part, &context)?);
        }
        Ok(tests)
    }

    fn test(&mut self, form: &Form, context: &Context) -> Result<Test> {
        let (grammar, place) = (self.grammar, context.place);
        let label = context.label.map(|label| grammar.label(label, place)).transpose()?;
        let [nodes, tokens] = grammar.allowed(place, label.as_ref());
        let mut test =
            Test { nodes, tokens, label, captures: context.captures.clone(), ..Test::default() };
        match form {
            Form::Text(text) => self.narrow_to_text(&mut test, text, place)?,
            Form::Node { name, children, absent } => {
                let kinds = grammar.kinds(name)?;
                test.made_up_kind = kinds.is_none().then(|| name.text.clone());
                let kinds = kinds.unwrap_or_else(|| grammar.set([grammar.slots() - 1]));
                test.nodes &= &kinds;
                test.tokens &= &kinds;
                if name.text == "_" || !absent.is_empty() {
                    test.tokens.clear();
                }
                if test.nodes.is_clear() && test.tokens.is_clear() {
                    return Err(grammar.misplaced(&name.text, name, place, test.label.as_ref()));
                }
                self.add_children(&mut test, name, children, absent)?;
            }
            // `_` takes all but trivia, whatever the lexer calls it.
            _ if test.label.is_none() => test.tokens = grammar.set(grammar.trivia.zeroes()),
            _ => {}
        }
        Ok(test)
    }

    fn narrow_to_text(&self, test: &mut Test, text: &Word, place: &Place) -> Result<()> {
        let [exact, others] = self.grammar.spellings(text)?;
        let mut any = self.grammar.set(exact.union(&others));
        let is_uncaptured = !test.tokens.is_disjoint(&exact);
        // A keyword of the lexer may go by a token's name, where the rule has it as a string.
        let named: FixedBitSet = others.difference(&self.query.anonymous).collect();
        test.tokens = if is_uncaptured { any.clone() } else { self.grammar.set([]) };
        any.difference_with(&named);
        test.nodes &= &any;
        if test.nodes.is_clear() && !is_uncaptured {
            let what = QuotedBytes(&text.bytes()).to_string();
            return Err(self.grammar.misplaced(&what, text, place, test.label.as_ref()));
        }
        test.text = Some((text.bytes(), exact));
        Ok(())
    }

    fn add_children(
        &mut self,
        test: &mut Test,
        name: &Word,
        children: &Sequence,
        absent: &[Word],
    ) -> Result<()> {
        if children.items.is_empty() && children.last_anchor.is_none() && absent.is_empty() {
            return Ok(());
        }
        if test.nodes.ones().eq([KindId::MISSING.index()]) {
            let problem =
                Problem::new(name.span, "a missing node does not say which token it stands for");
            return Err(problem.help("write `(missing)`, perhaps inside the pattern of its parent"));
        }
        let place = self.grammar.inside(&(&test.nodes | &test.tokens), &name.text);
        test.absent = absent
            .iter()
            .map(|it| self.grammar.label(it, &place))
            .collect::<Result<Vec<Label>>>()?;
        if let [(false, item)] = &children.items[..]
            && let Item {
                form: Form::Text(text),
                label: None,
                may_be_absent: false,
                may_repeat: false,
                ..
            } = item
            && place.may_be_empty
        {
            let captures = item.captures.iter().map(|name| self.capture(&name.text)).collect();
            test.leaf = Some((text.bytes(), captures));
        } else {
            test.tokens.clear();
        }
        if !children.items.is_empty() || children.last_anchor.is_some() {
            let context = Context { place: &place, label: None, captures: Vec::new() };
            let items = children.items.iter().map(|(is_anchored, item)| (*is_anchored, item));
            // The text of a leaf need not be one that could stand among children.
            test.children = match self.program(items, children.last_anchor.is_some(), &context) {
                Err(_) if test.leaf.is_some() => None,
                program => Some(program?),
            };
        }
        Ok(())
    }

    fn program<'c>(
        &mut self,
        items: impl IntoIterator<Item = (bool, &'c Item)>,
        ends_anchored: bool,
        context: &Context<'c>,
    ) -> Result<Program> {
        let mut program = Program { tokens: self.grammar.set([]), ..Program::default() };
        for (is_anchored, item) in items {
            self.item(&mut program, item, Some(is_anchored), true, context)?;
        }
        program.operations.extend([Operation::Gap { is_anchored: ends_anchored }, Operation::End]);
        program.takes_tokens = !program.tokens.is_clear();
        let open = Operation::Gap { is_anchored: false };
        if let [before, Operation::Take(tests), after, _] = &program.operations[..]
            && let (&[test], false) = (&tests[..], program.takes_tokens)
            && [before, after] == [&open; 2]
            // With captures of its own for each child, there is no match to drop.
            && !self.query.tests[test.index()].captures.is_empty()
        {
            program.only_test = Some(test);
        }
        program.order = order(&program.operations);
        Ok(program)
    }

    /// Adds the operations of an item. `gap` says if one comes before it, and if that is anchored.
    fn item<'c>(
        &mut self,
        program: &mut Program,
        item: &'c Item,
        mut gap: Option<bool>,
        is_required: bool,
        context: &Context<'c>,
    ) -> Result<()> {
        if program.operations.len() > MOST_OPERATIONS {
            return Err(Problem::new(
                item.span,
                "this node has too many patterns for its children",
            ));
        } else if item.may_repeat && item.may_take_none() {
            return Err(Problem::new(item.span, "this is repeated, but can match nothing"));
        }
        let fork = item.may_be_absent.then(|| program.reserve());
        let gap_if_absent = gap;
        if item.may_repeat {
            program.gap(gap.take());
        }
        let start = program.operations.len();
        let context = self.enter(item, context);
        self.form(program, item, gap, is_required && !item.may_be_absent, &context)?;
        if item.may_repeat {
            let again = program.operations.len() + 1;
            let gap = Operation::Gap { is_anchored: true };
            program.operations.extend([
                Operation::Fork(again, again + 2),
                gap,
                Operation::Jump(start),
            ]);
        }
        if let Some(fork) = fork {
            // The gap stays, so that what is anchored to an absent item is not tied to the one before.
            let jump = program.reserve();
            program.gap(gap_if_absent);
            program.operations[fork] = Operation::Fork(fork + 1, jump + 1);
            program.operations[jump] = Operation::Jump(program.operations.len());
        }
        Ok(())
    }

    fn form<'c>(
        &mut self,
        program: &mut Program,
        item: &'c Item,
        gap: Option<bool>,
        is_required: bool,
        context: &Context<'c>,
    ) -> Result<()> {
        match &item.form {
            Form::Group(sequence) if !item.takes_one() => {
                for (index, (is_anchored, item)) in sequence.items.iter().enumerate() {
                    let gap = if index == 0 { gap } else { Some(*is_anchored) };
                    self.item(program, item, gap, is_required, context)?;
                }
            }
            Form::Choice(items) if !item.takes_one() => {
                let mut jumps = Vec::new();
                for (index, item) in items.iter().enumerate() {
                    let fork = (index + 1 < items.len()).then(|| program.reserve());
                    self.item(program, item, gap, false, context)?;
                    if let Some(fork) = fork {
                        jumps.push(program.reserve());
                        program.operations[fork] =
                            Operation::Fork(fork + 1, program.operations.len());
                    }
                }
                let end = program.operations.len();
                jumps.into_iter().for_each(|jump| program.operations[jump] = Operation::Jump(end));
            }
            _ => {
                let ids = self.tests(item, context)?;
                let tokens = || ids.iter().map(|id| &self.query.tests[id.index()].tokens);
                tokens().for_each(|tokens| program.tokens |= tokens);
                program.gap(gap);
                if is_required && tokens().all(FixedBitSet::is_clear) {
                    program.required.push(program.operations.len());
                }
                program.operations.push(Operation::Take(ids));
            }
        }
        Ok(())
    }
}

impl Program {
    /// The index of an operation that is filled in later.
    fn reserve(&mut self) -> usize {
        self.operations.push(Operation::End);
        self.operations.len() - 1
    }

    fn gap(&mut self, is_anchored: Option<bool>) {
        self.operations.extend(is_anchored.map(|is_anchored| Operation::Gap { is_anchored }));
    }
}

/// `Program::order`. There is one, as every loop takes a sibling.
fn order(operations: &[Operation]) -> Vec<usize> {
    let (mut order, mut is_placed) = (Vec::new(), vec![false; operations.len()]);
    let mut pending: Vec<_> = (0..operations.len()).collect();
    while let Some(&index) = pending.last() {
        let successors = match operations[index] {
            Operation::Take(_) | Operation::End => [None, None],
            Operation::Gap { .. } => [Some(index + 1), None],
            Operation::Jump(target) => [Some(target), None],
            Operation::Fork(first, second) => [Some(first), Some(second)],
        };
        match successors.into_iter().flatten().find(|&next| !is_placed[next]) {
            Some(next) => pending.push(next),
            None => order
                .extend(pending.pop().filter(|_| !std::mem::replace(&mut is_placed[index], true))),
        }
    }
    order
}

fn property(call: &Call) -> Result<(String, String)> {
    match &call.arguments[..] {
        [Argument::Text(key)] => Ok((key.with_byte_escapes(), String::new())),
        [Argument::Text(key), Argument::Text(value)] => {
            Ok((key.with_byte_escapes(), value.with_byte_escapes()))
        }
        _ => Err(Problem::new(call.name.span, "`#set!` takes a key, and may take a value")),
    }
}
