//! The command `prolog FILE… [-g GOAL]`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use example_prolog::{Outcome, Prolog, is_complete};

const USAGE: &str = "usage: prolog [FILE...] [-g GOAL]

Loads the files, then proves GOAL once or, without one, reads queries.
After an answer, a line with `;` asks for the next.";

fn main() -> ExitCode {
    let (mut paths, mut goals) = (Vec::new(), Vec::new());
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("-h" | "--help") => {
                show(&format!("{USAGE}\n"));
                return ExitCode::SUCCESS;
            }
            Some("-g") if arguments.len() > 0 => goals.extend(arguments.next()),
            Some(option) if option.starts_with('-') => {
                eprintln!("{USAGE}");
                return ExitCode::from(2);
            }
            _ => paths.push(std::path::PathBuf::from(argument)),
        }
    }
    let goals: Vec<_> = goals.iter().map(|goal| goal.to_string_lossy()).collect();
    let (Ok(status) | Err(status)) = run(&paths, &goals);
    ExitCode::from(status)
}

/// Gives the exit status, as an `Err` if the run ends early.
fn run(paths: &[std::path::PathBuf], goals: &[impl AsRef<str>]) -> Result<u8, u8> {
    let mut prolog = Prolog::new(Box::new(io::stdout()));
    let mut status = 0;
    for path in paths {
        let source = std::fs::read_to_string(path).map_err(|error| {
            eprintln!("error: cannot read {}: {error}", path.display());
            2
        })?;
        let halted = prolog.consult(&path.to_string_lossy(), &source, |report| {
            eprintln!("{report}");
            status = 1;
        });
        if let Some(code) = halted {
            return Err(if code == 0 { status } else { code });
        }
    }
    if goals.is_empty() {
        return Ok(prompt(&mut prolog).unwrap_or(0).max(status));
    }
    for goal in goals {
        match prolog.query(goal.as_ref(), |_| false) {
            Outcome::Succeeded => {}
            Outcome::Halted(code) => return Err(if code == 0 { status } else { code }),
            Outcome::Failed => {
                eprintln!("error: the goal failed");
                return Err(1);
            }
            Outcome::Error(report) => {
                eprintln!("{report}");
                return Err(2);
            }
        }
    }
    Ok(status)
}

/// Answers queries until the input ends, or one halts with a status.
fn prompt(prolog: &mut Prolog) -> Option<u8> {
    let on_terminal = io::stdin().is_terminal();
    let mut lines = io::stdin().lines().map_while(Result::ok).peekable();
    loop {
        let mut query = String::new();
        while !is_complete(&query) {
            if on_terminal {
                show(if query.trim().is_empty() { "?- " } else { "|  " });
            }
            match lines.next() {
                Some(line) => query += &(line + "\n"),
                None if query.trim().is_empty() => return None,
                None => break,
            }
        }
        let mut owes_answer = true;
        let outcome = prolog.query(&query, |answer| {
            show(if answer.bindings.is_empty() { "true" } else { &answer.bindings });
            let reply = answer.may_have_more.then(|| {
                show(" ");
                lines.next_if(|line| matches!(line.trim(), ";" | "." | ""))
            });
            owes_answer = reply.flatten().is_some_and(|line| line.trim() == ";");
            if !(on_terminal && answer.may_have_more) {
                show(if owes_answer { ";\n" } else { ".\n" });
            }
            owes_answer
        });
        match outcome {
            Outcome::Halted(code) => return Some(code),
            Outcome::Error(report) => eprintln!("{report}"),
            _ if owes_answer => show("false.\n"),
            _ => {}
        }
    }
}

/// Unlike `print!`, this does not panic on a closed pipe.
fn show(text: &str) {
    let mut stdout = io::stdout();
    _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
}
