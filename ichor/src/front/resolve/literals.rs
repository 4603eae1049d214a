//! The kinds of leaf that can spell only numbers, `true`, `false` and `null`.
//!
//! serde gives those as values and not as text. Each body is run on the automaton of such literals,
//! with sets of states for all that it can match. What is not known counts as any text.

use crate::front::model::{
    Expr, ExprKind, Matcher, Pattern, PatternDefinition, PatternKind, Rule, Terminal,
};
use ichor_ir::Count;
use ichor_runtime::internal::plan::{KindClass, KindId, KindInfo, PatternId, RuleId};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A literal is not looked for through more names than this.
const DEEPEST: usize = 16;

/// What has been read of a literal. The `u32` is a radix.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum State {
    Start,
    Sign,
    Zero,
    Prefix(u32),
    Whole(u32),
    /// A point that no digit has come before.
    Point(u32),
    Fraction(u32),
    Exponent,
    ExponentSign,
    ExponentDigits,
    /// What is left of a word.
    Word(&'static str),
}

impl State {
    fn after(self, character: char) -> Option<Self> {
        use State::*;
        let radix = match self {
            Prefix(radix) | Whole(radix) | Point(radix) | Fraction(radix) => radix,
            _ => 10,
        };
        let is_digit = character.is_digit(radix);
        Some(match (self, character) {
            (Word(rest), _) => Word(rest.strip_prefix(character)?),
            (Start, 't') => Word("rue"),
            (Start, 'f') => Word("alse"),
            (Start, 'n') => Word("ull"),
            (Start, '+' | '-') => Sign,
            (Start | Sign, '0') => Zero,
            (Zero, 'x' | 'X') => Prefix(16),
            (Zero, 'o' | 'O') => Prefix(8),
            (Zero, 'b' | 'B') => Prefix(2),
            (Start | Sign | Zero | Prefix(_) | Whole(_), _) if is_digit => Whole(radix),
            (Point(_) | Fraction(_), _) if is_digit => Fraction(radix),
            (Exponent | ExponentSign | ExponentDigits, _) if is_digit => ExponentDigits,
            (Zero | Prefix(_) | Whole(_), '_') => Whole(radix),
            (Fraction(_) | ExponentDigits, '_') => self,
            (Start | Sign | Prefix(16), '.') => Point(radix),
            (Zero | Whole(10 | 16), '.') => Fraction(radix),
            (Zero | Whole(10) | Fraction(10), 'e' | 'E') => Exponent,
            (Whole(16) | Fraction(16), 'p' | 'P') => Exponent,
            (Exponent, '+' | '-') => ExponentSign,
            _ => return None,
        })
    }

    fn is_final(self) -> bool {
        use State::*;
        matches!(self, Zero | Whole(_) | Fraction(_) | ExponentDigits | Word(""))
    }
}

/// Where some text may have led. A function gives `None` if a text leads out of the automaton.
type States = BTreeSet<State>;

/// The kinds whose nodes are literals whenever they have no children, in order.
pub(super) fn kinds(
    rules: &[Rule],
    kinds: &[KindInfo],
    patterns: &[PatternDefinition],
) -> Vec<KindId> {
    let names = (0..).map(PatternId).zip(patterns);
    let tokens = names.filter_map(|(id, pattern)| Some((pattern.name.as_deref()?, id))).collect();
    let mut speller = Speller { rules, kinds, patterns, tokens, known: HashMap::new(), depth: 0 };
    let start = States::from([State::Start]);
    let mut ends = BTreeMap::new();
    let mut add = |kind: KindId, more: Option<States>| {
        let all: &mut Option<States> = ends.entry(kind).or_insert_with(|| Some(States::new()));
        *all = all.take().zip(more).map(|(all, more)| &all | &more);
    };
    for branch in rules.iter().flat_map(|rule| &rule.branches) {
        if let Some(kind) = branch.kind.filter(|_| branch.left.is_none() && branch.right.is_none())
        {
            add(kind, speller.expr(&branch.body, &start));
        }
        for expr in branch.body.descendants() {
            match &expr.kind {
                ExprKind::Group(tag, body) => add(tag.kind, speller.expr(body, &start)),
                ExprKind::Terminal(it) if it.captured => {
                    add(it.tag.kind, speller.terminal(it, &start))
                }
                _ => {}
            }
        }
    }
    let are_final = |states: &States| !states.is_empty() && states.iter().all(|it| it.is_final());
    ends.into_iter()
        .filter(|(_, ends)| ends.as_ref().is_some_and(are_final))
        .map(|(kind, _)| kind)
        .collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Token(PatternId),
    HiddenRule(RuleId),
}

struct Speller<'a> {
    rules: &'a [Rule],
    kinds: &'a [KindInfo],
    patterns: &'a [PatternDefinition],
    tokens: HashMap<&'a str, PatternId>,
    known: HashMap<(Name, States), Option<States>>,
    depth: usize,
}

impl Speller<'_> {
    /// Follows only the matches that capture nothing.
    fn expr(&mut self, expr: &Expr, from: &States) -> Option<States> {
        match &expr.kind {
            _ if from.is_empty() => Some(States::new()),
            ExprKind::Sequence(items) => {
                items.iter().try_fold(from.clone(), |at, it| self.expr(it, &at))
            }
            ExprKind::Choice(items) => union(items.iter().map(|item| self.expr(item, from))),
            ExprKind::Repeat(body, count) => repeat(from, *count, |at| self.expr(body, at)),
            ExprKind::Adjacent(body) | ExprKind::Layout(_, body) | ExprKind::Remember(_, body) => {
                self.expr(body, from)
            }
            ExprKind::Terminal(terminal) if !terminal.captured => self.terminal(terminal, from),
            ExprKind::Call(rule, _) if self.rules[rule.index()].hidden => {
                self.named(Name::HiddenRule(*rule), from)
            }
            ExprKind::Terminal(_) | ExprKind::Call(..) | ExprKind::Group(..) => Some(States::new()),
            ExprKind::Native { .. } => None,
            _ => Some(from.clone()),
        }
    }

    fn terminal(&mut self, terminal: &Terminal, from: &States) -> Option<States> {
        let kind = &self.kinds[terminal.tag.kind.index()];
        match (&terminal.matcher, &kind.fixed_text) {
            (Matcher::Text(pattern), _) => self.named(Name::Token(*pattern), from),
            (_, Some(text)) => {
                from.iter().map(|&at| text.chars().try_fold(at, State::after)).collect()
            }
            _ if kind.class == KindClass::Token => {
                self.named(Name::Token(*self.tokens.get(&*kind.name)?), from)
            }
            _ => None,
        }
    }

    fn named(&mut self, name: Name, from: &States) -> Option<States> {
        let key = (name, from.clone());
        if !self.known.contains_key(&key) && self.depth < DEEPEST {
            self.depth += 1;
            let (rules, patterns) = (self.rules, self.patterns);
            let ends = match name {
                Name::Token(pattern) => self.pattern(&patterns[pattern.index()].body, from),
                Name::HiddenRule(rule) => {
                    union(rules[rule.index()].branches.iter().map(|it| self.expr(&it.body, from)))
                }
            };
            self.depth -= 1;
            self.known.insert(key.clone(), ends);
        }
        self.known.get(&key)?.clone()
    }

    fn pattern(&mut self, pattern: &Pattern, from: &States) -> Option<States> {
        match &pattern.kind {
            PatternKind::Class(set) => {
                let characters = set.ranges().iter().flat_map(|&(first, last)| first..=last);
                characters.flat_map(|it| from.iter().map(move |at| at.after(it))).collect()
            }
            PatternKind::Sequence(items) => {
                items.iter().try_fold(from.clone(), |at, item| self.pattern(item, &at))
            }
            PatternKind::Choice(items) => union(items.iter().map(|item| self.pattern(item, from))),
            PatternKind::Repeat(body, count) => repeat(from, *count, |at| self.pattern(body, at)),
            PatternKind::Longest(body) | PatternKind::Remember(_, body) => self.pattern(body, from),
            PatternKind::Reference(other) => self.named(Name::Token(*other), from),
            PatternKind::And(_) | PatternKind::Not(_) | PatternKind::Bof | PatternKind::Eof => {
                Some(from.clone())
            }
            _ => None,
        }
    }
}

fn union(mut sets: impl Iterator<Item = Option<States>>) -> Option<States> {
    sets.try_fold(States::new(), |all, set| Some(&all | &set?))
}

/// Where the turns of a repetition lead.
fn repeat(
    from: &States,
    count: Count,
    mut turn: impl FnMut(&States) -> Option<States>,
) -> Option<States> {
    let (mut at, mut ends) = (from.clone(), States::new());
    for turns in 0..count.max.unwrap_or(u32::MAX) {
        if turns >= count.min {
            ends.extend(&at);
        }
        // Every loop of the automaton is of one state, so the sets soon stop changing.
        let next = turn(&at)?;
        if next == at || next.is_empty() {
            return Some(&ends | &next);
        }
        at = next;
    }
    Some(&ends | &at)
}
