//! Plans the fast path, once, for both backends.
//!
//! The lexer and the `peg` rules are lowered to [`Step`]s that try and go back just as the grammar
//! says. Passes then remove the trying that one look-ahead makes needless.

mod antlr_modes;
mod arms;
mod automata;
mod calls;
mod chains;
mod dispatch;
mod factor;
mod facts;
mod flat;
mod inline;
mod labels;
mod lexing;
mod loops;
mod nests;
mod patterns;
mod reuse;
mod rules;
mod runs;
mod second;
mod set;
mod step;
#[cfg(test)]
mod tests;
mod token_ends;
mod top_down;
mod words;

pub(crate) use set::Set;
pub(crate) use step::{ProcedureId, RunLength, Step, Test};

use crate::front::model::{ExprKind, Model};
use crate::tables::{Compiled, Optimise};
use dispatch::Dispatch;
use facts::FactTable;
use ichor_ir::{Engine, SharedSort};
use ichor_runtime::internal::fast::QuickTokens;
use ichor_runtime::internal::plan::{
    CallbackRole, ListId, ModeId, ModeMove, PatternId, RuleId, TokenKind,
};

/// Who will carry the plan out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    Vm,
    Rust,
}

/// A fast path.
pub(crate) struct FastPlan {
    pub input: Input,
    pub lexing: Lexing,
    /// By `ProcedureId`.
    pub procedures: Vec<Procedure>,
    /// Those that can be reached, in order.
    pub used: Vec<ProcedureId>,
    /// Under `lr` and `glr` there are none, and the plan is only their lexer, unless `top_down` has
    /// given the root a procedure.
    pub entries: Entries,
    /// Whether going back must restore the machine's `Context`.
    pub uses_context: bool,
    pub has_trivia: bool,
}

/// What the runtime can ask a fast path to match.
#[derive(Default)]
pub(crate) struct Entries {
    pub rules: Vec<(RuleId, ProcedureId)>,
    /// By `ListId`: one turn of the list.
    pub turns: Vec<ProcedureId>,
    /// Whether a rule's procedure is right where more input follows its match.
    pub takes_prefix: bool,
}

/// What the rules read.
pub(crate) enum Input {
    /// Bytes: the grammar has no lexer, or its tokens are scanned in place.
    Bytes { trivia: Option<ProcedureId> },
    /// Tokens, lexed one ahead.
    Tokens,
}

/// The lexer by itself.
#[derive(Default)]
pub(crate) struct Lexing {
    /// By `ModeId`. Empty if the grammar has no lexer.
    pub modes: Vec<ModePlan>,
    /// By `TokenKind`: whether a token needs `Machine::apply_token`.
    pub applies: Vec<bool>,
    /// The tokens for which that would only make one move, as it does for brackets.
    pub sole_moves: Vec<(TokenKind, ModeMove)>,
    /// The trivia for which it would only set a bit of `Context::trivia`.
    pub only_noted: Vec<TokenKind>,
    /// By the index of a `@contextual` token: the procedure that matches it, if rules are to call that.
    pub contextual: Vec<Option<ProcedureId>>,
    /// Whether a `@refine` may ask for the token before its own.
    pub keeps_previous: bool,
}

/// How one mode finds its next token: each field is tried in turn.
pub(crate) struct ModePlan {
    /// Trivia that can be skipped as a run.
    pub blanks: Set,
    pub quick: QuickTokens,
    /// Takes the longest token, and accepts it.
    pub procedure: ProcedureId,
    /// The first bytes for which the mode's automaton cannot stand in for `procedure`.
    pub irregular: Set,
}

/// A step that can be called.
pub(crate) struct Procedure {
    pub origin: Origin,
    pub body: Step,
    /// How many look-aheads there are.
    look_aheads: usize,
    /// Whether callers pass a bound on precedence levels.
    pub takes_bound: bool,
    /// Whether it checks the depth. Every cycle of calls and every long chain has one that does.
    pub checks_stack: bool,
    /// How many nested calls one call of it may stand for, now that others are written into it.
    pub nesting: usize,
    /// Whether the backend copies it into its callers.
    pub inlined: bool,
    /// Where the machine keeps its last match for reuse.
    pub slot: Option<u8>,
}

impl Procedure {
    /// Whether it does more than its body says.
    fn needs_a_call(&self) -> bool {
        self.checks_stack || self.slot.is_some()
    }
}

/// What a procedure matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Pattern(PatternId),
    Trivia,
    Mode(ModeId),
    Rule(RuleId),
    /// The alternatives of a rule that were left when those without calls were peeled off.
    Nested(RuleId),
    /// A group or a repetition of a context-free rule.
    Part,
    /// A state of a look-ahead that `top_down` has added.
    Lookahead,
    /// One turn of a list.
    Turn(ListId),
}

struct Planner<'a> {
    compiled: &'a Compiled,
    model: &'a Model,
    procedures: Vec<Procedure>,
    facts: FactTable,
}

impl Planner<'_> {
    fn add(&mut self, origin: Origin, look_aheads: usize, body: Step) -> ProcedureId {
        self.procedures.push(Procedure {
            origin,
            body,
            look_aheads,
            takes_bound: false,
            checks_stack: false,
            nesting: 1,
            inlined: false,
            slot: None,
        });
        ProcedureId::new(self.procedures.len() - 1)
    }
}

impl FastPlan {
    /// The plan for a grammar, unless only the runtime's engines can run it.
    pub fn new(compiled: &Compiled, backend: Backend) -> Option<Self> {
        let model = &compiled.model;
        let vocabulary = &model.lexicon.vocabulary;
        let is_peg = model.engine == Some(Engine::Peg);
        let is_top_down = vocabulary.scannerless && !is_peg;
        if compiled.optimise == Optimise::No
            || !fits_the_machine(model)
            || needs_the_engine(model)
            || (is_top_down && !compiled.has_conflicts())
        {
            return None;
        }
        let mut planner =
            Planner { compiled, model, procedures: Vec::new(), facts: FactTable::default() };
        planner.add_patterns();
        let fused = (is_peg && !vocabulary.scannerless).then(|| planner.fusable_tokens()).flatten();
        let input = match &fused {
            Some(tokens) => planner.add_trivia(tokens),
            None if vocabulary.scannerless => Input::Bytes { trivia: None },
            None => Input::Tokens,
        };
        let mut lexing =
            if vocabulary.scannerless { Lexing::default() } else { planner.add_modes() };
        if is_peg && backend == Backend::Rust {
            lexing.contextual = planner.contextual_procedures();
        }
        let entries = match (is_peg, is_top_down) {
            (true, _) => planner.add_rules(&input, fused.as_deref()),
            (_, true) => {
                Entries { rules: vec![(model.root, planner.add_top_down()?)], ..Entries::default() }
            }
            _ => Entries::default(),
        };
        planner.facts.extend(&planner.procedures);
        planner.defer_labels();
        // A slot does not know which texts were remembered before its match.
        if !vocabulary.callbacks.iter().any(|it| matches!(it.role, CallbackRole::Stack(_))) {
            planner.assign_slots();
        }
        planner.inline(backend);
        let nests = vocabulary
            .scannerless
            .then(|| nests::NestTable::new(&planner.facts, &planner.procedures));
        let reads_lists = matches!(input, Input::Bytes { .. }) && !entries.turns.is_empty();
        let field = planner.field_bytes().filter(|_| reads_lists);
        let token_ends = match (&input, backend) {
            (&Input::Bytes { trivia: Some(trivia) }, Backend::Rust) => {
                Some(token_ends::TokenEnds::new(model, &planner.facts, trivia))
            }
            // The VM has one instruction for the end of a token and its trivia.
            _ => None,
        };

        let uses_context = lexing.applies.contains(&true)
            || planner.procedures.iter().any(|procedure| procedure.slot.is_some())
            || model.rules.iter().any(|rule| !rule.bars.is_empty())
            || model
                .expressions()
                .any(|expr| matches!(expr.kind, ExprKind::Layout(..) | ExprKind::Remember(..)));
        let has_rules_over_tokens = is_peg && matches!(input, Input::Tokens);
        let first_bytes = has_rules_over_tokens.then(|| planner.first_bytes(&lexing)).flatten();
        let (procedures, has_trivia) = (planner.procedures, vocabulary.has_trivia);
        let mut plan =
            Self { input, lexing, procedures, used: Vec::new(), entries, uses_context, has_trivia };
        for id in plan.reachable() {
            let procedure = plan.procedure(id);
            let all = Set::all(procedure.look_aheads);
            let narrow_runs = if procedure.origin == Origin::Trivia {
                RunLength::Short
            } else {
                RunLength::Medium
            };
            let dispatch = Dispatch {
                facts: &planner.facts,
                nests: nests.as_ref(),
                field: field.as_ref(),
                reads_bytes: plan.reads_bytes(id),
                has_trivia: has_trivia || matches!(plan.input, Input::Tokens),
                narrow_runs,
                depth: 0,
            };
            let body = dispatch.step(&procedure.body, &all, &all);
            let shape = |body: &Step| plan.flatten(&loops::tighten(body));
            plan.procedures[id.index()].body = match &token_ends {
                Some(_) if !plan.is_rule(id) => runs::lengthen_later_runs(&shape(&body)),
                Some(ends) => ends.close_early(&shape(&ends.drop_unread(&body))),
                None => shape(&body),
            };
        }
        plan.used = plan.reachable();
        if let Some(first_bytes) = first_bytes {
            for id in Vec::from_iter(plan.used.iter().copied().filter(|&id| plan.is_rule(id))) {
                let body = plan.guard_by_second_token(&plan.procedure(id).body, &first_bytes);
                plan.procedures[id.index()].body = body;
            }
        }
        if backend == Backend::Rust {
            plan.inline_chains(model);
        }
        plan.peel_recursion();
        plan.used = plan.reachable();
        plan.choose_inlined(backend);
        Some(plan)
    }

    pub fn procedure(&self, id: ProcedureId) -> &Procedure {
        &self.procedures[id.index()]
    }

    /// The token for the words that are no keywords, in the first mode that has such.
    pub fn name_token(&self) -> Option<TokenKind> {
        self.lexing.modes.iter().find_map(|mode| Some(mode.quick.words.as_ref()?.name))
    }

    /// Whether a procedure's look-ahead is a byte, and not a kind of token.
    pub fn reads_bytes(&self, id: ProcedureId) -> bool {
        matches!(self.input, Input::Bytes { .. }) || !self.is_rule(id)
    }

    /// Whether a procedure may change more than the offset.
    pub fn is_rule(&self, id: ProcedureId) -> bool {
        matches!(
            self.procedure(id).origin,
            Origin::Rule(_) | Origin::Nested(_) | Origin::Part | Origin::Turn(_)
        )
    }

    /// Whether `steps`, within `procedure`, may change more than the offset and the slots.
    pub fn changes_state(&self, procedure: ProcedureId, steps: &[Step]) -> bool {
        let mut changes = |step: &Step| {
            self.makes_records(step)
                || matches!(
                    step,
                    Step::EndToken | Step::Indent(_) | Step::RememberAs(..) | Step::Edge { .. }
                )
        };
        !self.reads_bytes(procedure) || steps.iter().any(|step| step.any(&mut changes))
    }

    /// Whether `step` itself may add to the tree.
    fn makes_records(&self, step: &Step) -> bool {
        match step {
            Step::Call { procedure, .. } => self.is_rule(*procedure),
            _ => step.makes_a_record(),
        }
    }

    fn reachable(&self) -> Vec<ProcedureId> {
        let mut roots: Vec<_> = self.entries.rules.iter().map(|entry| entry.1).collect();
        roots.extend(&self.entries.turns);
        roots.extend(self.lexing.modes.iter().map(|mode| mode.procedure));
        roots.extend(self.lexing.contextual.iter().flatten());
        if let Input::Bytes { trivia } = self.input {
            roots.extend(trivia);
        }
        let calls = inline::call_graph(&self.procedures, |_| true);
        let mut used: Vec<_> = calls.reachable_from(roots).into_iter().collect();
        used.shared_sort();
        used
    }
}

/// A fast path does not keep the mode between trivia and the next token, nor hand its remembered
/// texts to a callback's rules.
fn needs_the_engine(model: &Model) -> bool {
    let vocabulary = &model.lexicon.vocabulary;
    let trivia_move = vocabulary.kinds.iter().any(|kind| kind.trivia && !kind.moves.is_empty());
    let calls_back = vocabulary.callbacks.iter().any(|callback| !callback.rules.is_empty());
    trivia_move && !model.lexicon.contextual.is_empty() || calls_back && model.remembers_text()
}

/// Whether the trivia that rules test for fit their bit mask.
fn fits_the_machine(model: &Model) -> bool {
    let vocabulary = &model.lexicon.vocabulary;
    let trivia: Vec<_> =
        (0..vocabulary.kinds.len()).filter(|&kind| vocabulary.kinds[kind].trivia).collect();
    let has_own_bits = trivia.iter().fold(0u64, |bits, kind| bits | 1 << (kind % 64)).count_ones()
        as usize
        == trivia.len();
    has_own_bits || !model.expressions().any(|expr| matches!(expr.kind, ExprKind::Trivia(_)))
}
