//! Tells the C statements that report an error, however they run.

use super::code::{Definitions, bracketed, first_statement, is_word, split};

/// The most statements that one search for an error looks at. That also bounds its recursion.
const MOST_STATEMENTS: usize = 200;

/// The message of a statement that is a `throw`, or a call of `yyerror`, `driver.error` or their kin.
pub fn reported_error(statement: &[&str]) -> Option<String> {
    if let ["throw", rest @ ..] = statement {
        return Some(message(rest));
    }
    let (function, arguments) = call(statement)?;
    reports_error(function, arguments).then(|| message(arguments))
}

/// The message of an error that `statement` reports in each branch of an `if`, whose `else` begins
/// `rest`, or through a function of the file.
pub fn certain_error(
    definitions: &Definitions,
    statement: &[&str],
    rest: &[&str],
) -> Option<String> {
    Search { definitions, statements_left: MOST_STATEMENTS }.statement(statement, rest)
}

struct Search<'r, 'a> {
    definitions: &'r Definitions<'a>,
    statements_left: usize,
}

impl Search<'_, '_> {
    fn statement(&mut self, statement: &[&str], rest: &[&str]) -> Option<String> {
        self.statements_left = self.statements_left.checked_sub(1)?;
        if let ["if", condition @ ..] = statement {
            let ["else", other @ ..] = rest else { return None };
            let one = self.block(bracketed(condition)?.1)?;
            let other = match (other, first_statement(other)) {
                (["{", ..], _) => self.block(bracketed(other)?.0)?,
                (_, (statement, rest)) => self.statement(statement, rest)?,
            };
            return Some(if one == other { one } else { String::new() });
        }
        reported_error(statement).or_else(|| {
            let (function, arguments) = call(statement)?;
            let inner = self.block(self.definitions.function(function)?)?;
            Some(Some(message(arguments)).filter(|own| !own.is_empty()).unwrap_or(inner))
        })
    }

    /// The first error that some statements report, unless they may be left before it.
    fn block(&mut self, mut rest: &[&str]) -> Option<String> {
        while !rest.is_empty() && self.statements_left > 0 {
            let statement;
            (statement, rest) = first_statement(rest);
            if let Some(message) = self.statement(statement, rest) {
                return Some(message);
            } else if statement.iter().any(|word| ["return", "goto"].contains(word)) {
                break;
            }
        }
        None
    }
}

/// The function and the arguments of a statement that is a call, be that of a member or in a namespace.
fn call<'t, 'a>(statement: &'t [&'a str]) -> Option<(&'a str, &'t [&'a str])> {
    let path = split(statement, &[".", "::", ">"]);
    let (last, owners) = path.split_last()?;
    let is_owner = |owner: &&[&str]| match owner.strip_suffix(&["-"]).unwrap_or(owner) {
        [] => true,
        [name] => is_word(name),
        [name, rest @ ..] => {
            !["if", "while", "for", "switch"].contains(name)
                && matches!(bracketed(rest), Some((_, [])))
        }
    };
    let [function, "(", arguments @ ..] = *last else { return None };
    owners.iter().all(is_owner).then_some((function, arguments))
}

/// Whether a call is of `yyerror`, `exit` or their kin.
fn reports_error(function: &str, arguments: &[&str]) -> bool {
    let name = function.to_ascii_lowercase();
    let undoes = ["clear", "reset", "init"].iter().any(|word| name.contains(word));
    (name.ends_with("error") || name.contains("yyerror") || name.contains("fatal")) && !undoes
        || matches!(name.as_str(), "exit" | "abort")
        || matches!(arguments, ["ERROR" | "FATAL", ",", ..])
}

/// The first string among some arguments, if it can be shown as it stands. An empty message
/// gets the usual wording of an error.
fn message(arguments: &[&str]) -> String {
    let string = arguments.iter().find_map(|token| token.strip_prefix('"')?.strip_suffix('"'));
    let string = string
        .map(|it| it.trim_end_matches("\\n"))
        .filter(|it| !it.is_empty() && !it.contains(['%', '\\']));
    string.unwrap_or_default().to_owned()
}
