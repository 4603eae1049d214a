//! Builds the automata that match characters.

mod alphabet;
mod code;
mod determinise;
mod losers;
mod modes;
mod outmatched;
mod preempted;
mod pushdown;
mod regular;
#[cfg(test)]
mod tests;

pub(crate) use determinise::row;
pub(crate) use regular::{MOST_CASES, Regex};

use crate::front::model::{ExprKind, Lexicon, Matcher, Model, Terminal};
use crate::tables::Optimise;
use determinise::determinise;
use ichor_ir::{CharSet, Code, Diagnostic, Engine, Limits, Span};
use ichor_runtime::internal::lexer::{Automata, Dfa, DfaId, PatternOp};
use ichor_runtime::internal::plan::{ContextualToken, PatternId, TokenKind};
use indexmap::IndexMap;

/// The automata of a grammar, and which of them belongs to each regex.
pub(crate) struct Lexer {
    pub automata: Automata,
    pub regexes: IndexMap<Regex, DfaId>,
}

struct Builder<'a> {
    lexicon: &'a Lexicon,
    limits: &'a Limits,
    optimise: Optimise,
    dfas: Vec<Dfa>,
    /// The states of all of `dfas`.
    states: usize,
    regexes: IndexMap<Regex, DfaId>,
    code: Vec<PatternOp>,
    /// How many more tokens may be put through [`outmatched::rival`].
    proofs_left: usize,
}

/// Each proof builds an automaton, and a token is tried once for each mode that it competes in.
const MOST_PROOFS: usize = 200;

/// Builds the automata. It gives them unless it reports an error.
pub(crate) fn build(
    model: &Model,
    limits: &Limits,
    optimise: Optimise,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Lexer> {
    let (dfas, regexes, code) = Default::default();
    let builder = Builder {
        lexicon: &model.lexicon,
        limits,
        optimise,
        dfas,
        states: 0,
        regexes,
        code,
        proofs_left: MOST_PROOFS,
    };
    builder.build(model, diagnostics).map_err(|error| diagnostics.push(*error)).ok()
}

/// Every character that a match of the pattern can begin with, and maybe more.
fn possible_start(lexicon: &Lexicon, id: PatternId) -> CharSet {
    Regex::covering(lexicon.pattern(id), lexicon).map_or_else(CharSet::any, |it| it.start().0)
}

impl Builder<'_> {
    fn build(
        mut self,
        model: &Model,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Lexer, Box<Diagnostic>> {
        let lexicon = self.lexicon;
        let root = model.rule(model.root).span;
        let mut standings = losers::Standings::new();
        let (mut modes, mut pushdowns) = (Vec::new(), Vec::new());
        let antlr = model.antlr.as_ref().map(|it| (it, pushdown::irregular_patterns(model)));
        for mode in &lexicon.modes {
            if let Some((settings, irregular)) = &antlr {
                let (table, pushdown) =
                    self.antlr_mode(mode, settings, irregular, &mut standings)?;
                modes.push(table);
                pushdowns.push(pushdown);
            } else {
                modes.push(self.mode(mode, &mut standings)?);
            }
            self.check_total(root)?;
        }
        if !lexicon.vocabulary.scannerless {
            losers::warn(model, standings, diagnostics);
            preempted::warn(model, diagnostics);
        }

        let mut renames = Vec::new();
        for (kind, table) in
            lexicon.renames.iter().enumerate().filter(|(_, table)| !table.is_empty())
        {
            let texts: Vec<_> = table.iter().map(|(text, _)| Regex::literal(text)).collect();
            let first = |matched: &[usize]| matched.first().map(|&index| table[index].1.0);
            let dfa = determinise(&texts, self.room_for(&texts), first);
            let dfa = dfa.map_err(|_| self.too_large("the keywords need", root))?;
            renames.resize(kind, None);
            renames.push(Some(self.add(dfa)));
            self.check_total(root)?;
        }

        let mut wanted: Vec<_> =
            modes.iter().flat_map(|mode| mode.irregular.iter()).map(|entry| entry.1).collect();
        // Under `lr` and `glr`, the patterns of a scannerless grammar are part of the parse tables.
        if model.engine == Some(Engine::Peg) {
            wanted.extend(model.expressions().filter_map(|expr| match expr.kind {
                ExprKind::Terminal(Terminal { matcher: Matcher::Text(pattern), .. }) => {
                    Some(pattern)
                }
                _ => None,
            }));
        }
        wanted.extend(lexicon.vocabulary.kinds.iter().filter_map(|it| Some(it.exports?.0)));
        wanted.extend(lexicon.contextual.iter().map(|&(_, pattern)| pattern));
        let contextual = lexicon.contextual.iter().map(|&(kind, id)| self.contextual(kind, id));
        let contextual = contextual.collect::<Result<Vec<_>, _>>()?;
        let entries = self.compile_patterns(wanted)?;
        let (dfas, code) = (self.dfas.into(), self.code.into());
        let automata = Automata {
            dfas,
            modes: modes.into(),
            pushdowns: pushdowns.into(),
            contextual: contextual.into(),
            renames: renames.into(),
            code,
            entries: entries.into(),
        };
        Ok(Lexer { automata, regexes: self.regexes })
    }

    fn contextual(
        &mut self,
        kind: TokenKind,
        pattern: PatternId,
    ) -> Result<ContextualToken, Box<Diagnostic>> {
        let (lexicon, body) = (self.lexicon, self.lexicon.pattern(pattern));
        let regex = Regex::equivalent_to(body, lexicon).filter(|_| self.optimise == Optimise::Yes);
        let regular = regex.map(|regex| self.regex(regex, body.span)).transpose()?;
        let first = possible_start(lexicon, pattern);
        Ok(ContextualToken { kind, pattern, regular, first: first.ranges().to_vec().into() })
    }

    /// The most states of an automaton for `regexes`. A string cannot multiply the states, so those
    /// that it needs are on top of the limit: one for each character, or two where a name can take
    /// only some of its cases.
    fn room_for(&self, regexes: &[Regex]) -> usize {
        let characters: usize = regexes.iter().filter_map(Regex::fixed_length).sum();
        self.limits.automaton_states.saturating_add(2 * characters)
    }

    fn add(&mut self, dfa: Dfa) -> DfaId {
        self.states += dfa.accepts.len();
        self.dfas.push(dfa);
        DfaId::new(self.dfas.len() - 1)
    }

    /// The automaton of one regex.
    fn regex(&mut self, regex: Regex, span: Span) -> Result<DfaId, Box<Diagnostic>> {
        if let Some(&id) = self.regexes.get(&regex) {
            return Ok(id);
        }
        let any = |matched: &[usize]| matched.first().map(|_| 0);
        let dfa = determinise(std::slice::from_ref(&regex), self.limits.automaton_states, any);
        let id = self.add(dfa.map_err(|_| self.too_large("this pattern needs", span))?);
        self.regexes.insert(regex, id);
        self.check_total(span).map(|()| id)
    }

    /// Many automata, each within the limit, must not add up to a hang.
    fn check_total(&self, span: Span) -> Result<(), Box<Diagnostic>> {
        let within = self.states <= self.limits.automaton_states.saturating_mul(4);
        if within { Ok(()) } else { Err(self.too_large("the patterns together need", span)) }
    }

    fn too_large(&self, subject: &str, span: Span) -> Box<Diagnostic> {
        let limit = self.limits.automaton_states.min(u16::MAX.into());
        let message = format!("{subject} an automaton past the limit of {limit} states");
        let help = "use smaller counts or a simpler pattern, or raise `Limits::automaton_states`";
        Box::new(Diagnostic::error(Code::Limit, span, message, help))
    }
}
