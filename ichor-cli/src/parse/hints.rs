//! What the grammar's author is told when an input fails, and a parser's users are not.

use crate::output::{self, Status};
use ichor::{Code, Grammar, Severity};
use ichor_runtime::{Report, SyntaxError};

/// The report of `error`, with a further remedy where the cause may be in the grammar.
pub fn report(grammar: &Grammar, error: &SyntaxError, source: &str) -> Report {
    let flags = [("Options::max_depth", "--max-depth"), ("Options::max_work", "--max-work")];
    let flag = flags.iter().find(|(field, _)| error.help().is_some_and(|it| it.contains(field)));
    let flag = flag.map(|(_, flag)| format!("in the command, that is `{flag}`"));
    grammar.advice(error, source).into_iter().chain(flag).fold(error.report(), Report::help)
}

/// Says so if `peg` fails only because it keeps to the first alternative that matches.
pub fn ordered_choice(grammar: &Grammar, error: &SyntaxError, source: &str) -> Option<Report> {
    let advice = grammar.advice_on_order(error, source)?;
    let message = format!("line {} fits the rules, so their order may be the cause", error.line());
    Some(Report::remark(message).help(advice).help("`--trace` shows what matched"))
}

/// Points to the grammar's warnings, if it has any and they may explain `status`.
pub fn warnings(grammar: &Grammar, status: Status) -> Option<Report> {
    let problems = grammar.check().ok()?;
    let lacks_callback = || problems.iter().any(|it| it.code == Code::NeedsCallback);
    (status == Status::Rejected || status == Status::Trouble && lacks_callback()).then_some(())?;
    let count = problems.iter().filter(|it| it.severity == Severity::Warning).count();
    let warnings = output::counted(count, "warning");
    let message = format!("the grammar has {warnings}, which may be the cause: run `ichor check`");
    (count > 0).then(|| Report::remark(message))
}
