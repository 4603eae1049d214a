//! The `ember` command.

use clap::{ArgGroup, Parser, ValueEnum};
use example_ember::ember;
use ichor_runtime::{Report, RunError, visible};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// A calculator with the values and operators of Lua 5.4.
#[derive(Parser)]
#[command(group = ArgGroup::new("program").required(true))]
struct Arguments {
    stage: Stage,
    /// The file that holds the program.
    #[arg(group = "program")]
    file: Option<PathBuf>,
    /// The program itself.
    #[arg(short = 'e', group = "program", allow_hyphen_values = true)]
    text: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Stage {
    /// Lists the tokens.
    Tokens,
    /// Prints the tree.
    Ast,
    /// Prints the values.
    Run,
}

fn output(stage: Stage, source: &str) -> Result<Vec<u8>, RunError<String>> {
    match stage {
        Stage::Tokens => {
            let tokens = ember::tokenize(source)?.into_iter().filter(|token| !token.is_trivia);
            let lines =
                tokens.map(|t| format!("{:?}\t{}\t{}\n", t.span.range(), t.kind, visible(t.text)));
            Ok(lines.collect::<String>().into())
        }
        Stage::Ast => Ok(format!("{}\n", format!("{:#}", ember::parse(source)?).trim_end()).into()),
        Stage::Run => example_ember::run(&ember::PARSER, source),
    }
}

fn main() -> ExitCode {
    let Arguments { stage, file, text } = Arguments::parse();
    let path = file.unwrap_or_else(|| "-e".into());
    let source = text.map_or_else(|| std::fs::read_to_string(&path), Ok);
    let report = match source.as_deref().map(|source| output(stage, source)) {
        Ok(Ok(bytes)) => match io::stdout().write_all(&bytes) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Report::error(error),
            _ => return ExitCode::SUCCESS,
        },
        Ok(Err(error)) => error.report().path(path.display()),
        Err(error) => Report::error(format_args!("cannot read {}: {error}", path.display())),
    };
    eprintln!("{report}");
    ExitCode::FAILURE
}
