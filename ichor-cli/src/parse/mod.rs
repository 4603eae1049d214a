//! `ichor parse`.

mod ambiguities;
mod each;
mod hints;
mod json;
mod watch;

use crate::batch::{self, Outcome};
use crate::input;
use crate::input::Contents;
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use ichor::Grammar;
use ichor::workbench::Tracer;
use ichor_runtime::{Options, Parser, Recovered, Report, Tree, visible};
use std::path::{Path, PathBuf};

/// Parse files, or standard input, and print their trees
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '2 + 3 * 4' | ichor parse calculator.aether
  ichor parse json.aether data/*.json --quiet
  ichor parse uri.abnf link.txt --root URI --format json
  ichor parse lua.aether draft.lua --trace --watch")]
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
    /// Print the tree that recovery makes of an input with errors, beside those
    #[arg(long)]
    recover: bool,
    /// Print each outermost node of this rule as the input streams in, whatever its length
    #[arg(long, value_name = "RULE", conflicts_with_all = ["recover", "trace", "ambiguities"])]
    each: Option<String>,
    /// With `--each`, refuse a node that is longer than this
    #[arg(long, value_name = "BYTES", default_value_t = Options::new().max_item_bytes)]
    max_item: u32,
    /// Show which rules were tried where, and why each failed
    #[arg(long)]
    trace: bool,
    /// Run again whenever the grammar or an input is saved
    #[arg(long)]
    watch: bool,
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

pub fn run(args: &Args) -> anyhow::Result<Status> {
    if !args.watch {
        return run_once(args);
    }
    let reads_standard_input = args.files.iter().any(|path| path == input::STANDARD);
    anyhow::ensure!(
        !reads_standard_input,
        "`--watch` needs files: standard input cannot be read again"
    );
    let paths = args.files.iter().chain(&args.options.with).chain([&args.grammar]);
    let paths = || paths.clone().cloned().chain(grammar_files(args)).collect();
    Ok(watch::watch(paths, || run_once(args)))
}

/// The files that reading a grammar gets to, whether or not it has errors.
fn grammar_files(args: &Args) -> Vec<PathBuf> {
    let loaded = args.options.load(&args.grammar);
    let sources = match &loaded {
        Ok(grammar) => grammar.sources(),
        Err(ichor::Error::Grammar(problems)) => problems.sources(),
        Err(_) => return Vec::new(),
    };
    sources.iter().map(|(_, file)| file.path.as_str().into()).collect()
}

fn run_once(args: &Args) -> anyhow::Result<Status> {
    args.options.refuse_swapped(&args.grammar, &args.files)?;
    let grammar = args.options.load(&args.grammar)?;
    let (parser, tracer) =
        (grammar.compile()?, args.trace.then(|| Tracer::new(&grammar)).transpose()?);
    crate::load::require_lexer(&grammar)?;
    let point_to_warnings = |status| {
        if !args.quiet {
            output::report(hints::warnings(&grammar, status));
        }
    };
    if let Some(rule) = &args.each {
        return each::run(args, &grammar, &parser, rule).inspect(|&it| point_to_warnings(it));
    }
    let work = |path: &Path| args.outcome(&grammar, &parser, tracer.as_ref(), path);
    let (count, (status, failed)) = (args.files.len(), batch::print_each(&args.files, work)?);
    point_to_warnings(status);
    if count > 1 && !args.quiet {
        output::remark(&format!("{count} files: {} parsed, {failed} failed", count - failed));
    }
    Ok(status)
}

impl Args {
    fn outcome(
        &self,
        grammar: &Grammar,
        parser: &Parser,
        tracer: Option<&Tracer>,
        path: &Path,
    ) -> Outcome {
        let name = input::name(path);
        let source = match Contents::read(parser, path) {
            Ok(source) => source,
            Err(error) => {
                let printed =
                    self.failure(&name, || vec![json::Problem::unreadable(&error)], false);
                return Outcome {
                    status: Status::Trouble,
                    printed,
                    reports: error.reports(),
                    trace: None,
                };
            }
        };
        let outcome = self.parse(grammar, parser, &name, &source);
        let tracer = tracer.filter(|_| outcome.status != Status::Trouble);
        let title =
            if self.files.len() > 1 { format!("{}:\n", visible(&name)) } else { String::new() };
        Outcome {
            trace: tracer.map(|it| title + &it.trace(source.bytes(), &self.limits())),
            ..outcome
        }
    }

    /// Whether a failure is worth the trials that advice on the order of alternatives takes.
    fn advises_on_order(&self) -> bool {
        self.files.len() == 1 && !self.quiet
    }

    fn limits(&self) -> Options {
        let options = Options::new().with_max_depth(self.max_depth).with_max_work(self.max_work);
        options.with_max_errors(self.max_errors).with_max_item_bytes(self.max_item)
    }

    fn parse(
        &self,
        grammar: &Grammar,
        parser: &Parser,
        name: &str,
        contents: &Contents,
    ) -> Outcome {
        let mut setup = parser.setup().options(self.limits());
        let Recovered { tree, mut errors, is_truncated, .. } =
            contents.parse_recovering(&mut setup);
        let (mut reports, source) = (Vec::new(), contents.text().unwrap_or_default());
        if self.ambiguities && contents.text().is_none() {
            reports.push(Report::remark(format!(
                "{name} is not UTF-8, so its readings are not shown"
            )));
        } else if self.ambiguities && errors.is_empty() {
            match setup.forest(source) {
                Ok(_) if matches!(grammar.table_states(), Ok(None)) => {
                    let message = format!("`peg` cannot tell whether {name} has other readings");
                    reports.push(Report::remark(message).help("`--engine glr` finds them all"));
                }
                Ok(forest) => reports = ambiguities::reports(&forest, source, name),
                Err(error) => errors.push(error),
            }
        }
        let Some(status) = errors.iter().map(Status::after).max() else {
            return Outcome {
                status: Status::Success,
                printed: self.tree(name, &tree, &[], false),
                reports,
                trace: None,
            };
        };
        let more = is_truncated.then(|| {
            Report::remark(format!("{name} has more errors")).help("`--max-errors` shows more")
        });
        let more = more.or_else(|| output::skipped_lines(name, &tree, "may hold further errors"));
        let first = errors.first().filter(|_| self.advises_on_order());
        let order = first.and_then(|error| hints::ordered_choice(grammar, error, contents.text()?));
        let reports = errors.iter().map(|error| hints::report(grammar, error, source).path(name));
        let problems = || errors.iter().map(json::Problem::syntax).collect::<Vec<_>>();
        let printed = match self.recover && !self.quiet && status == Status::Rejected {
            true => self.tree(name, &tree, &problems(), is_truncated),
            false => self.failure(name, problems, is_truncated),
        };
        Outcome {
            status,
            printed,
            reports: reports.chain(more).chain(order).collect(),
            trace: None,
        }
    }

    fn tree(
        &self,
        name: &str,
        tree: &Tree,
        problems: &[json::Problem],
        is_truncated: bool,
    ) -> String {
        match self.format {
            _ if self.quiet => String::new(),
            Format::Tree if self.files.len() > 1 => format!("{}:\n{tree:#}\n\n", visible(name)),
            Format::Tree => format!("{tree:#}\n"),
            Format::Sexp => format!("{tree}\n"),
            Format::Json => {
                let tree = Some((tree.root(), 0));
                format!("{}\n", json::Line { path: name, tree, problems, is_truncated })
            }
        }
    }

    fn failure(
        &self,
        path: &str,
        problems: impl Fn() -> Vec<json::Problem>,
        is_truncated: bool,
    ) -> String {
        match self.format {
            Format::Json => format!(
                "{}\n",
                json::Line { path, tree: None, problems: &problems(), is_truncated }
            ),
            Format::Sexp if !self.quiet => "\n".into(),
            _ => String::new(),
        }
    }
}
