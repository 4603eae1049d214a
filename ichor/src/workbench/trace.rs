//! Which rules a parse tried where, and why each failed.

use crate::tables::{Compiled, Optimise};
use crate::{Error, Grammar};
use ichor_runtime::internal::bytes::{for_decoded_text, stand_in};
use ichor_runtime::internal::peg::{self, Instruction, Program, Traced};
use ichor_runtime::internal::plan::{Engine, KindId, Plan};
use ichor_runtime::internal::tree::plan_of;
use ichor_runtime::{LineIndex, Options, Parser, Quoted, Span, Visit, visible};
use indexmap::IndexSet;
use std::fmt::Write;

/// A trace stops after this many rules.
const MOST_ATTEMPTS: usize = 100_000;
const DEEPEST_INDENT: usize = 40;

/// Traces the parses of one grammar.
///
/// Under `peg` a trace has every rule that was tried. `lr` and `glr` try nothing, so theirs has
/// the nodes that were built up to the first error, and those that were open there.
pub struct Tracer {
    parser: Parser,
    /// For `peg`, a plan that skips no attempt.
    plain: Option<Plan>,
}

/// One rule at one place.
struct Attempt {
    rule: String,
    depth: usize,
    start: u32,
    /// Its end, if it matched.
    end: Option<u32>,
    /// The furthest token at which something inside it failed, and why.
    furthest: Option<(Span, IndexSet<Reason>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Reason {
    Expected(String),
    Other(String),
}

impl Tracer {
    /// The tracer of a grammar.
    ///
    /// # Errors
    /// As [`Grammar::check`].
    pub fn new(grammar: &Grammar) -> Result<Self, Error> {
        let plain = grammar.with_compiled(|Compiled { model, plan, .. }| {
            let is_peg = matches!(plan.engine, Engine::Peg(_));
            let program = is_peg
                .then(|| crate::tables::peg::build(model, Optimise::No, &mut Vec::new()))??;
            Some(Plan { engine: Engine::Peg(program), ..Plan::clone(plan) })
        })?;
        Ok(Self { parser: grammar.compile()?, plain })
    }

    /// A line for each rule, indented under the rule that called it.
    pub fn trace(&self, input: impl AsRef<[u8]>, options: &Options) -> String {
        let source = &match plan_of(&self.parser).vocabulary.bytes {
            true => input.as_ref().iter().copied().map(stand_in).collect(),
            false => String::from_utf8_lossy(input.as_ref()),
        };
        let attempts = match &self.plain {
            // The parser itself refuses a source whose offsets do not fit.
            Some(plan) if source.len() < u32::MAX as usize => attempts(plan, source, options),
            _ => self.nodes(source, options),
        };
        let (lines, mut out) = (LineIndex::new(source), String::new());
        let place = |offset| lines.position(source, offset).to_string();
        let quote = |span: Span| match &source[span.range()] {
            text if text.len() > 40 => {
                format!("{}...", Quoted(&text[..text.floor_char_boundary(32)]))
            }
            text => Quoted(text).to_string(),
        };
        for Attempt { rule, depth, start, end, furthest } in attempts.iter().take(MOST_ATTEMPTS) {
            let outcome = match (end, furthest) {
                (Some(end), _) => format!("matched {}", quote(Span::new(*start.min(end), *end))),
                (None, Some((found, reasons))) => {
                    let text = if found.is_empty() { "the end".into() } else { quote(*found) };
                    format!("failed at {text} ({}): {}", place(found.start), explain(reasons))
                }
                (None, None) => "was not finished".into(),
            };
            let indent = "| ".repeat(DEEPEST_INDENT.min(*depth));
            let _ = writeln!(
                out,
                "{:7} {indent}{}",
                place(*start),
                visible(&format!("{rule} {outcome}"))
            );
        }
        if attempts.len() > MOST_ATTEMPTS {
            let _ = writeln!(out, "the trace stops after {MOST_ATTEMPTS} rules");
        }
        out
    }

    fn nodes(&self, source: &str, options: &Options) -> Vec<Attempt> {
        let setup = self.parser.setup().options(options.clone());
        let recovered = for_decoded_text(setup).parse_recovering(source);
        let (mut walk, mut attempts) = (recovered.tree.root().walk(), Vec::new());
        let error = recovered.errors.first();
        while let Some(visit) = walk.next().filter(|_| attempts.len() <= MOST_ATTEMPTS) {
            let Visit::Enter(node) = visit else { continue };
            let (span, depth) = (node.span(), walk.depth() - 1);
            let is_later = depth > 0 && error.is_some_and(|error| span.start >= error.span().start);
            if is_later || node.is_token() || node.is_error() || node.is_missing() {
                walk.skip_children();
                continue;
            }
            let error =
                error.filter(|it| depth == 0 || node.has_errors() || span.end > it.span().start);
            let furthest = error.map(|it| (it.span(), [Reason::Other(it.message().into())].into()));
            let end = error.is_none().then_some(span.end);
            attempts.push(Attempt {
                rule: node.name().into(),
                depth,
                start: span.start,
                end,
                furthest,
            });
        }
        attempts
    }
}

fn attempts(plan: &Plan, source: &str, options: &Options) -> Vec<Attempt> {
    let Engine::Peg(program) = &plan.engine else { return Vec::new() };
    let mut attempts: Vec<Attempt> = Vec::new();
    // What fails inside a look-ahead explains only the rules that are inside it too.
    let mut open: Vec<(usize, bool)> = Vec::new();
    peg::trace(plan, source, options, |traced| {
        let (failure, muted) = match traced {
            Traced::Enter { rule, start, muted } => {
                let (rule, depth) = (plan.schema.rules[rule.index()].name.to_string(), open.len());
                open.push((attempts.len(), muted));
                attempts.push(Attempt { rule, depth, start, end: None, furthest: None });
                (None, muted)
            }
            Traced::Miss { instruction, found, muted } => {
                (Some((found, reasons(plan, program, instruction))), muted)
            }
            Traced::Leave(end) => open.pop().map_or((None, false), |(index, muted)| {
                attempts[index].end = end;
                (attempts[index].furthest.clone(), muted)
            }),
        };
        if let (Some((found, reasons)), Some(&(index, open_is_muted))) = (failure, open.last())
            && muted == open_is_muted
            && !reasons.is_empty()
        {
            // The end of the input is empty, and stands where the last token ends.
            match &mut attempts[index].furthest {
                Some((furthest, known)) if furthest.start == found.start => known.extend(reasons),
                Some((furthest, _)) if furthest.start > found.start => {}
                furthest => *furthest = Some((found, reasons)),
            }
        }
        attempts.len() <= MOST_ATTEMPTS
    });
    attempts
}

fn reasons(plan: &Plan, program: &Program, instruction: Instruction) -> IndexSet<Reason> {
    let expected = |leaf: &KindId| Reason::Expected(plan.schema.kind(*leaf).expected.to_string());
    let other = match instruction {
        Instruction::Take(set) | Instruction::Contextual(_, set) => {
            return program.sets[set.index()].leaves.iter().map(expected).collect();
        }
        Instruction::Text(_, leaf) | Instruction::NativeText(_, leaf) => {
            return [expected(&leaf)].into();
        }
        Instruction::Eof => return [expected(&KindId::END)].into(),
        Instruction::Remembered(_) => "it is not the remembered text",
        Instruction::Bof => "this is not the start",
        Instruction::Trivia(_) => "a gap must come first",
        Instruction::Leave => "no gap may come first",
        Instruction::SameColumn | Instruction::Indent => "it is in the wrong column",
        Instruction::Refuse => "a look-ahead rules it out",
        Instruction::Native(..) => "a callback did not match",
        Instruction::Recall(_) => "it has failed here before",
        _ => return IndexSet::new(),
    };
    [Reason::Other(other.into())].into()
}

fn explain(reasons: &IndexSet<Reason>) -> String {
    let (mut expected, mut others) = (Vec::new(), Vec::new());
    for reason in reasons {
        match reason {
            Reason::Expected(name) => expected.push(&**name),
            Reason::Other(reason) => others.push(reason.clone()),
        }
    }
    let expected = (!expected.is_empty()).then(|| format!("expected {}", expected.join(" or ")));
    expected.into_iter().chain(others).collect::<Vec<_>>().join("; ")
}
