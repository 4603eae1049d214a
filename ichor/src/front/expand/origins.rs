//! Traces a problem inside an expansion back to the use that led to it.

use ichor_ir::{Code, Diagnostic, ExpansionId, Name, Span};
use std::collections::HashSet;

/// The use behind each expansion.
#[derive(Default)]
pub(crate) struct Origins(Vec<Origin>);

struct Origin {
    /// The name in the definition.
    definition: Name,
    /// The first use with these arguments, which may itself lie in an expansion.
    used_at: Span,
    /// How many expansions it lies in, itself included.
    depth: usize,
}

impl Origins {
    pub(super) fn add(&mut self, definition: &Name, used_at: Span) -> ExpansionId {
        let depth = self.depth(used_at) + 1;
        self.0.push(Origin { definition: definition.clone(), used_at, depth });
        ExpansionId::new(self.0.len() - 1)
    }

    /// How many expansions `span` lies in.
    pub(super) fn depth(&self, span: Span) -> usize {
        self.of(span).map_or(0, |origin| origin.depth)
    }

    fn of(&self, span: Span) -> Option<&Origin> {
        self.0.get(span.expansion?.index())
    }

    /// Makes each problem in an expansion point at both the definition and the use. Of those that
    /// several expansions share, one is kept.
    pub fn explain(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut seen = HashSet::new();
        diagnostics.retain(|problem| {
            problem.span.expansion.is_none() || seen.insert((problem.code, problem.span.written()))
        });
        for problem in diagnostics {
            let mut places =
                [problem.span].into_iter().chain(problem.related.iter().map(|it| it.0));
            let innermost = places.find_map(|place| self.of(place));
            let outermost = std::iter::successors(innermost, |it| self.of(it.used_at)).last();
            for origin in innermost.into_iter().chain(outermost) {
                let label = format!("in this use of `{}`", origin.definition.text);
                add_place(problem, origin.used_at, label);
            }
            if matches!(problem.code, Code::Misplaced | Code::NeedsToken | Code::NeedsPeg)
                && let Some(taker) = self.0.iter().rfind(|it| is_argument(problem.span, it.used_at))
            {
                let label = format!("it is an argument of `{}`", taker.definition.text);
                add_place(problem, taker.definition.span, label);
            }
            problem.span = problem.span.written();
            problem.related.iter_mut().for_each(|(place, _)| *place = place.written());
        }
    }
}

fn is_argument(span: Span, used_at: Span) -> bool {
    span.file == used_at.file && used_at.start < span.start && span.end < used_at.end
}

/// Adds a place to `problem`, unless it points there already.
fn add_place(problem: &mut Diagnostic, place: Span, label: String) {
    let is_known = |known: Span| known.written() == place.written();
    if !is_known(problem.span) && !problem.related.iter().any(|it| is_known(it.0)) {
        problem.related.push((place, label));
    }
}
