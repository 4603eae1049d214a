//! The command `infer FILE`, which prints the type of each definition.

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let [path] = &*Vec::from_iter(std::env::args_os().skip(1)) else {
        eprintln!("usage: infer FILE");
        return ExitCode::from(2);
    };
    match std::fs::read_to_string(path).map(|source| example_infer::infer(&source)) {
        Ok(Ok(signatures)) => {
            _ = signatures.iter().try_for_each(|line| writeln!(std::io::stdout(), "{line}"));
            ExitCode::SUCCESS
        }
        Ok(Err(report)) => {
            eprintln!("{}", report.path(path.display()));
            ExitCode::from(1)
        }
        Err(error) => {
            eprintln!("error: cannot read {}: {error}", path.display());
            ExitCode::from(2)
        }
    }
}
