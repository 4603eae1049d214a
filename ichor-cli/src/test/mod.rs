//! `ichor test`.

mod cases;
mod expectation;

use crate::load::GrammarOptions;
use crate::output::{self, Status};
use anyhow::bail;
use cases::{Case, CaseFile};
use ichor::files;
use ichor::workbench::Coverage;
use ichor_runtime::{Parser, visible};
use similar::{ChangeTag, TextDiff};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// Run the cases that are kept beside a grammar
#[derive(clap::Args)]
#[command(after_help = "\
A file of cases looks like this. Leave out the part from `---` on, and `--update` writes it.

  === a sum
  1 + 2
  ---
  (sum (NUMBER \"1\") (NUMBER \"2\"))

Examples:
  ichor test calculator.aether
  ichor test calculator.aether --update
  ichor test lua.aether tests/*.cases --coverage")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The files of cases, in place of the grammar's name with `.cases`
    #[arg(value_name = "CASES")]
    files: Vec<PathBuf>,
    /// Rewrite the expectations that do not hold
    #[arg(long)]
    update: bool,
    /// List the alternatives that no case reached
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load_checked(&args.grammar)?;
    let parser = grammar.compile()?;
    crate::load::require_lexer(&grammar)?;
    let mut coverage = args.coverage.then(|| Coverage::new(&grammar)).transpose()?;
    let paths = if args.files.is_empty() {
        &[crate::input::beside(&args.grammar, "cases")]
    } else {
        &args.files[..]
    };
    anyhow::ensure!(
        !args.files.is_empty() || paths[0].exists(),
        "there are no cases: create {} with a line `=== a name` and an input under it, \
         and `--update` adds what is expected",
        paths[0].display()
    );
    let (mut passed, mut failed, mut updates, mut diffs) = (0, 0, Vec::new(), String::new());
    for path in paths {
        let mut file = CaseFile::read(path)?;
        let failed_before = failed;
        for case in &mut file.cases {
            let found = outcome(&parser, path, case)?;
            coverage.iter_mut().for_each(|it| it.add(&case.input(), case.root()));
            let place = expectation::place(&case.expected);
            let expected = &case.expected[place.clone()];
            if expectation::holds(expected, &found) || expectation::holds(&case.expected, &found) {
                passed += 1;
                continue;
            }
            failed += 1;
            let verdict = if args.update { "updated" } else { "FAILED" };
            let title =
                visible(&format!("{verdict} {}:{}: {}", path.display(), case.line, case.name()));
            let has_notes_only = expected.is_empty() && !case.expected.is_empty();
            let has_two = expectation::has_another(&case.expected[place.end..], &parser);
            anyhow::ensure!(
                !(has_two && args.update),
                "{}:{}: this case has two expectations, and updating may overwrite a note; \
                 start the note's line with a word",
                path.display(),
                case.line
            );
            let remark = match (has_notes_only, has_two) {
                (true, _) if case.expected.contains(['“', '”', '\u{a0}']) => {
                    "the text under `---` is read as a note: if it is the expectation, \
                     retype its curly quotes and no-break spaces as plain ones\n"
                }
                (true, _) => {
                    "the text under `---` is a note: no tree with a quoted text, \
                              `error` or `error at` starts a line\n"
                }
                (_, true) => "this case has two expectations, and only the first is compared\n",
                _ => "",
            };
            diffs += &format!("{title}\n{}{remark}\n", diff(expected, &found));
            if !args.update {
                output::print_coloured(&std::mem::take(&mut diffs))?;
            }
            let gap = if has_notes_only { "\n" } else { "" };
            case.expected.replace_range(place, &(found + gap));
        }
        updates.extend((args.update && failed > failed_before).then_some((path, file)));
    }
    // Only now, so that trouble with a later file leaves all as they were.
    let drafts = updates.iter().map(|(path, file)| files::redraft_text(path, &file.to_text()));
    drafts.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(files::Draft::commit)?;
    output::print_coloured(&diffs)?;
    if let Some(coverage) = &coverage {
        output::print(&(crate::coverage::summary(&grammar, coverage, true) + "\n"))?;
    }
    output::print(&format!(
        "{passed} passed, {failed} {}\n",
        if args.update { "updated" } else { "failed" }
    ))?;
    Ok(if failed == 0 || args.update { Status::Success } else { Status::Rejected })
}

/// What the case's input gives, written as an expectation.
fn outcome(parser: &Parser, path: &Path, case: &Case) -> anyhow::Result<String> {
    let mut setup = match case.root().map_or(Ok(parser.setup()), |root| parser.setup().root(root)) {
        Ok(setup) => setup,
        Err(error) => bail!("{}:{}: {error}", path.display(), case.line),
    };
    match setup.parse(&case.input()) {
        Ok(tree) => Ok(expectation::of_tree(&tree)),
        Err(error) if Status::after(&error) == Status::Trouble => {
            bail!("{}", error.message())
        }
        Err(error) => Ok(expectation::of_error(&error)),
    }
}

fn diff(expected: &str, found: &str) -> String {
    let (expected, found) = (Vec::from_iter(expected.lines()), Vec::from_iter(found.lines()));
    let diff = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_slices(&expected, &found);
    let mut out = String::new();
    for (index, group) in diff.grouped_ops(3).iter().enumerate() {
        out += if index > 0 { "  ...\n" } else { "" };
        for change in group.iter().flat_map(|step| diff.iter_changes(step)) {
            let line = visible(change.value());
            let _ = match change.tag() {
                ChangeTag::Equal => writeln!(out, "  {line}"),
                ChangeTag::Delete => writeln!(out, "\x1b[31m- {line}\x1b[0m"),
                ChangeTag::Insert => writeln!(out, "\x1b[32m+ {line}\x1b[0m"),
            };
        }
    }
    out
}
