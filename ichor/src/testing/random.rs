//! Small random grammars, and inputs that they take or nearly take.
//!
//! Nothing here makes sure that a grammar loads: a test skips those that its engine refuses, and
//! asserts that enough were left.

use fastrand::Rng;
use std::fmt::{self, Display, Write};

/// The characters of every input. Each is a token where there is a lexer.
const CHARACTERS: [char; 8] = ['a', 'b', 'c', 'd', 'e', 'f', '0', '1'];
const LETTERS: usize = 6;

/// What a random grammar may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub scannerless: bool,
    /// Groups, options and repetitions.
    pub shorthand: bool,
    /// Labels and hidden rules.
    pub captures: bool,
    pub levels: bool,
    /// `&`, `!` and `@eof`, at one token.
    pub lookahead: bool,
    /// `&` and `!` before anything, and with a lexer `~`.
    pub peg_only: bool,
}

impl Features {
    /// Plain productions over tokens.
    pub const PLAIN: Self = Self {
        scannerless: false,
        shorthand: false,
        captures: false,
        levels: false,
        lookahead: false,
        peg_only: false,
    };

    /// A mix, chosen by the seed, of all that every engine takes.
    pub fn mixed(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        Self {
            scannerless: rng.u8(..4) == 0,
            shorthand: rng.u8(..4) != 0,
            captures: rng.u8(..4) != 0,
            levels: rng.u8(..3) == 0,
            lookahead: rng.u8(..3) == 0,
            peg_only: false,
        }
    }
}

#[derive(Clone, Debug)]
enum Term {
    /// A terminal as it is written, and the texts that it takes.
    Terminal(String, Vec<String>),
    /// A rule's position and its name.
    Rule(usize, String),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Repeat(Box<Term>, u32, Option<u32>),
    /// A label or `~`, and what it stands before.
    Prefixed(&'static str, Box<Term>),
    /// `&` or `!`.
    Test(char, Box<Term>),
}

/// A rule: each of its branches, with the `|`, `>` and mark before it.
type Rule = Vec<(String, Vec<Term>)>;

/// A random grammar. Its root is `r0`.
pub(crate) struct RandomGrammar {
    rng: Rng,
    features: Features,
    names: Vec<String>,
    rules: Vec<Rule>,
}

impl RandomGrammar {
    pub fn new(seed: u64, features: Features) -> Self {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(1..=4);
        let name = |index| match index > 0 && features.captures && rng.u8(..5) == 0 {
            true => format!("_r{index}"),
            false => format!("r{index}"),
        };
        let names = (0..count).map(name).collect();
        let mut grammar = Self { rng, features, names, rules: Vec::new() };
        grammar.rules = (0..count).map(|index| grammar.rule(index)).collect();
        grammar
    }

    /// The grammar in Aether, for the engine `peg`, `lr` or `glr`.
    pub fn text(&self, engine: &str) -> String {
        let mut text = format!("@grammar \"random\"\n@root r0\n@engine {engine}\n");
        text += if self.features.scannerless { "@scannerless\nW := [01]+ \"f\"\n" } else { "" };
        text += "N := [01]\n";
        for (name, rule) in self.names.iter().zip(&self.rules) {
            write!(text, "{name} :=").unwrap();
            for (lead, terms) in rule {
                write!(text, " {lead} {}", Joined(terms, " ")).unwrap();
            }
            text.push('\n');
        }
        text
    }

    /// Short inputs. Most are derived from the rules, and some of those are then changed.
    pub fn inputs(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|_| self.input()).collect()
    }

    fn input(&mut self) -> String {
        let mut text = String::new();
        let depth = self.rng.u32(1..6);
        self.derive(&Term::Rule(0, String::new()), depth, &mut text);
        let mut characters: Vec<_> = text.chars().take(24).collect();
        let at = self.rng.usize(..=characters.len());
        match self.rng.u8(..8) {
            0 => characters.insert(at, CHARACTERS[self.rng.usize(..CHARACTERS.len())]),
            1 if at < characters.len() => drop(characters.remove(at)),
            2 => characters.truncate(at),
            _ => {}
        }
        let gap = if self.features.scannerless || self.rng.bool() { "" } else { " " };
        characters.iter().fold(gap.to_owned(), |text, character| format!("{text}{character}{gap}"))
    }

    fn derive(&mut self, term: &Term, depth: u32, text: &mut String) {
        let depth = if text.len() > 12 { 0 } else { depth };
        match term {
            Term::Terminal(_, texts) => *text += &texts[self.rng.usize(..texts.len())],
            Term::Rule(index, _) => {
                let rule = &self.rules[*index];
                let branch = if depth == 0 { 0 } else { self.rng.usize(..rule.len()) };
                let terms = Term::Sequence(rule[branch].1.clone());
                self.derive(&terms, depth.saturating_sub(1), text);
            }
            Term::Sequence(terms) => terms.iter().for_each(|term| self.derive(term, depth, text)),
            Term::Choice(terms) => {
                let chosen = self.rng.usize(..terms.len());
                self.derive(&terms[chosen], depth, text);
            }
            Term::Repeat(body, min, max) => {
                let turns =
                    if depth == 0 { *min } else { self.rng.u32(*min..=max.unwrap_or(min + 2)) };
                (0..turns).for_each(|_| self.derive(body, depth, text));
            }
            Term::Prefixed(_, body) => self.derive(body, depth, text),
            Term::Test(..) => {}
        }
    }

    /// The first branch calls only later rules, so that every rule derives some text.
    fn rule(&mut self, index: usize) -> Rule {
        let mut rule = vec![(String::new(), self.terms(index + 1, 2))];
        for _ in 0..self.rng.usize(..3) {
            rule.push(("|".into(), self.terms(0, 2)));
        }
        if self.features.levels && !self.names[index].starts_with('_') && self.rng.u8(..4) != 0 {
            rule.truncate(self.rng.usize(1..3));
            let mut operators = CHARACTERS[..LETTERS].to_vec();
            self.rng.shuffle(&mut operators);
            for &operator in &operators[..self.rng.usize(1..6)] {
                let leads = ["|", ">", ">", "> @right", "> @nonassoc"];
                let own = Term::Rule(index, self.names[index].clone());
                let (left, right) = (self.labelled(own.clone()), self.labelled(own));
                let operator = self.labelled(literal(&operator.to_string()));
                let terms = match self.rng.u8(..4) {
                    0 => vec![operator, right],
                    1 => vec![left, operator],
                    _ => vec![left, operator, right],
                };
                rule.push((leads[self.rng.usize(..leads.len())].into(), terms));
            }
        }
        rule
    }

    /// A sequence that calls no rule before `lowest`.
    fn terms(&mut self, lowest: usize, depth: u32) -> Vec<Term> {
        let length = [0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4][self.rng.usize(..12)];
        (0..length).map(|_| self.term(lowest, depth)).collect()
    }

    fn term(&mut self, lowest: usize, depth: u32) -> Term {
        let Features { shorthand, lookahead, peg_only, scannerless, .. } = self.features;
        let nests = shorthand && depth > 0;
        let term = match self.rng.u8(..20) {
            0..=4 if lowest < self.names.len() => {
                let index = self.rng.usize(lowest..self.names.len());
                Term::Rule(index, self.names[index].clone())
            }
            5 if nests => Term::Sequence(self.terms(lowest, depth - 1)),
            6 | 7 if nests => {
                let count = self.rng.usize(2..4);
                Term::Choice(
                    (0..count).map(|_| Term::Sequence(self.terms(lowest, depth - 1))).collect(),
                )
            }
            8..=10 if nests => {
                let counts =
                    [(0, Some(1)), (0, Some(1)), (0, None), (1, None), (2, None), (1, Some(3))];
                let (min, max) = counts[self.rng.usize(..counts.len())];
                Term::Repeat(Box::new(self.term(lowest, depth - 1)), min, max)
            }
            11 | 12 if lookahead || peg_only => {
                let tested = match self.rng.u8(..5) {
                    0 => Term::Terminal("@eof".into(), Vec::new()),
                    1 => Term::Choice(vec![self.letter(), self.letter()]),
                    2 | 3 if peg_only && depth > 0 => self.term(lowest, depth - 1),
                    _ => self.letter(),
                };
                return Term::Test(if self.rng.u8(..3) == 0 { '&' } else { '!' }, Box::new(tested));
            }
            13 if peg_only && !scannerless => return Term::Prefixed("~", Box::new(self.letter())),
            14 | 15 => self.wide_terminal(),
            _ => self.letter(),
        };
        self.labelled(term)
    }

    fn letter(&mut self) -> Term {
        literal(&CHARACTERS[self.rng.usize(..LETTERS)].to_string())
    }

    /// A terminal that overlaps others.
    fn wide_terminal(&mut self) -> Term {
        let (written, texts): (_, &[&str]) = match (self.features.scannerless, self.rng.u8(..5)) {
            (true, 0) => ("[a-c]", &["a", "b", "c"]),
            (true, 1) => ("W", &["0f", "10f"]),
            (true, 2) => ("\"ab\"", &["ab"]),
            (true, 3) => ("/d+e?/", &["d", "dde"]),
            (false, 0) if self.features.captures => ("('0' N)", &["00", "01"]),
            _ => ("N", &["0", "1"]),
        };
        Term::Terminal(written.into(), texts.iter().map(|&text| text.into()).collect())
    }

    fn labelled(&mut self, term: Term) -> Term {
        if !self.features.captures || self.rng.u8(..3) != 0 {
            return term;
        }
        Term::Prefixed(if self.rng.bool() { "x:" } else { "y:" }, Box::new(term))
    }
}

fn literal(text: &str) -> Term {
    Term::Terminal(format!("\"{text}\""), vec![text.into()])
}

struct Joined<'a>(&'a [Term], &'a str);

impl Display for Joined<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |term: &Term| match term {
            Term::Sequence(terms) if self.1 != " " => Joined(terms, " ").to_string(),
            _ => term.to_string(),
        };
        let terms: Vec<_> = self.0.iter().map(written).collect();
        f.write_str(&if terms.is_empty() { "()".into() } else { terms.join(self.1) })
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let primary = |term: &Self| match term {
            Self::Repeat(..) | Self::Prefixed(..) | Self::Test(..) => format!("({term})"),
            _ => term.to_string(),
        };
        match self {
            Self::Terminal(written, _) | Self::Rule(_, written) => f.write_str(written),
            Self::Sequence(terms) if terms.is_empty() => f.write_str("()"),
            Self::Sequence(terms) => write!(f, "({})", Joined(terms, " ")),
            Self::Choice(terms) => write!(f, "({})", Joined(terms, " | ")),
            Self::Repeat(body, min, max) => match (min, max) {
                (0, Some(1)) => write!(f, "{}?", primary(body)),
                (0, None) => write!(f, "{}*", primary(body)),
                (1, None) => write!(f, "{}+", primary(body)),
                (_, None) => write!(f, "{}{{{min},}}", primary(body)),
                (_, Some(max)) => write!(f, "{}{{{min},{max}}}", primary(body)),
            },
            Self::Prefixed(prefix, body) => write!(f, "{prefix}{}", primary(body)),
            Self::Test(sign, body) => write!(f, "{sign}{}", primary(body)),
        }
    }
}
