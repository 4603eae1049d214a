//! How a case spells a tree or an error, and when two spellings agree.

use ichor_runtime::{SyntaxError, Tree, Visit};

/// A subtree of up to this many nodes may share one line.
const SMALL: usize = 8;
const WIDTH: usize = 72;
const DEEPEST_INDENT: usize = 64;

/// The S-expression, broken into lines that diff well.
pub fn of_tree(tree: &Tree) -> String {
    let (mut walk, mut out) = (tree.root().walk(), String::new());
    while let Some(visit) = walk.next() {
        let Visit::Enter(node) = visit else {
            out.push(')');
            continue;
        };
        if node != tree.root() {
            out += &format!("\n{}", "  ".repeat(DEEPEST_INDENT.min(walk.depth() - 1)));
            out.extend(node.label().map(|label| format!("{label}:")));
        }
        let line = node.descendants().nth(SMALL).is_none().then(|| node.to_string());
        match line.filter(|line| line.len() <= WIDTH || node.children().next().is_none()) {
            Some(line) => {
                out += &line;
                walk.skip_children();
                walk.next();
            }
            None => out += &format!("({}", node.name()),
        }
    }
    out
}

pub fn of_error(error: &SyntaxError) -> String {
    format!("error at {}:{}: {}", error.line(), error.column(), error.message())
}

/// Layout does not matter. `error` is met by any error, and `error at 1:5` by any at that place.
pub fn holds(expected: &str, found: &str) -> bool {
    if !found.starts_with("error") {
        return compact(expected) == compact(found);
    }
    let (expected, found) = (expected.replace('\u{a0}', " "), found.replace('\u{a0}', " "));
    let rest = found.strip_prefix(&expected).filter(|_| !expected.is_empty());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": ") || expected == "error")
}

/// An S-expression without the blanks that stand outside its strings.
fn compact(expression: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let keep = |&character: &char| {
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        in_string || !character.is_whitespace()
    };
    expression.chars().filter(keep).collect()
}
