//! `ichor parse`.

mod ambiguities;
mod batch;
mod json;

use crate::input;
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use ichor_runtime::{ErrorKind, Options, Parser, Recovered, Report, SyntaxError, Tree, visible};
use std::path::{Path, PathBuf};

/// Parse files, or standard input, and print their trees
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '2 + 3 * 4' | ichor parse calculator.aether
  ichor parse json.aether data/*.json --quiet
  ichor parse uri.abnf link.txt --root URI --format json")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The files to parse; `-` is standard input
    #[arg(value_name = "FILE", default_value = input::STANDARD)]
    files: Vec<PathBuf>,
    /// How to print each tree
    #[arg(long, value_enum, default_value_t = Format::Tree)]
    format: Format,
    /// Print only errors
    #[arg(short, long)]
    quiet: bool,
    /// Refuse an input that nests deeper than this
    #[arg(long, value_name = "LEVELS", default_value_t = Options::new().max_depth)]
    max_depth: u32,
    /// Refuse an input on which `glr` spends more than this before its readings merge
    #[arg(long, value_name = "STEPS", default_value_t = Options::new().max_work)]
    max_work: u64,
    /// Show each span that has several readings, and count the trees
    #[arg(long)]
    ambiguities: bool,
    /// Report at most this many errors in each input
    #[arg(long, value_name = "COUNT", default_value_t = Options::new().max_errors)]
    max_errors: u32,
    #[command(flatten)]
    options: GrammarOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// One node on each line, indented
    Tree,
    /// One S-expression for each input, or an empty line if it fails
    Sexp,
    /// One JSON object for each input, on a line, with its tree or its errors
    Json,
}

/// All that one input gives.
struct Outcome {
    status: Status,
    printed: String,
    reports: Vec<Report>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let parser = args.options.load(&args.grammar)?.compile()?;
    let mut status = Status::Success;
    batch::in_order(
        &args.files,
        |path| args.outcome(&parser, path),
        |outcome| {
            status = status.max(outcome.status);
            output::report(outcome.reports);
            output::print(&outcome.printed)
        },
    )?;
    Ok(status)
}

impl Args {
    fn outcome(&self, parser: &Parser, path: &Path) -> Outcome {
        let name = input::name(path);
        let source = match input::read(path) {
            Ok(source) => source,
            Err(error) => {
                let printed = self.failure(&name, || vec![json::Problem::unreadable(&error)]);
                return Outcome { status: Status::Trouble, printed, reports: error.reports() };
            }
        };
        let options = Options::new().with_max_depth(self.max_depth).with_max_work(self.max_work);
        let mut setup = parser.setup().options(options.with_max_errors(self.max_errors));
        let Recovered { tree, mut errors, is_truncated, .. } = setup.parse_recovering(&source);
        let mut reports = Vec::new();
        if self.ambiguities && errors.is_empty() {
            match setup.forest(&source) {
                Ok(forest) => reports = ambiguities::reports(&forest, &source, &name),
                Err(error) => errors.push(error),
            }
        }
        let Some(status) = errors.iter().map(status_of).max() else {
            return Outcome {
                status: Status::Success,
                printed: self.success(&name, &tree),
                reports,
            };
        };
        let more = is_truncated.then(|| {
            Report::remark(format!("{name} has more errors")).help("`--max-errors` shows more")
        });
        Outcome {
            status,
            printed: self.failure(&name, || errors.iter().map(json::Problem::syntax).collect()),
            reports: errors.iter().map(|error| error.report().path(&name)).chain(more).collect(),
        }
    }

    fn success(&self, name: &str, tree: &Tree) -> String {
        match self.format {
            _ if self.quiet => String::new(),
            Format::Tree if self.files.len() > 1 => format!("{}:\n{tree:#}\n\n", visible(name)),
            Format::Tree => format!("{tree:#}\n"),
            Format::Sexp => format!("{tree}\n"),
            Format::Json => {
                format!("{}\n", json::Line { path: name, tree: Some(tree), problems: &[] })
            }
        }
    }

    fn failure(&self, path: &str, problems: impl Fn() -> Vec<json::Problem>) -> String {
        match self.format {
            Format::Json => format!("{}\n", json::Line { path, tree: None, problems: &problems() }),
            Format::Sexp if !self.quiet => "\n".into(),
            _ => String::new(),
        }
    }
}

/// A grammar that needs callbacks cannot run here, and that is no fault of the input.
pub fn status_of(error: &SyntaxError) -> Status {
    if error.kind() == ErrorKind::Usage { Status::Trouble } else { Status::Rejected }
}
