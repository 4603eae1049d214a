//! `/…/`, and the counts that it shares with the rest of the notation.

use super::class::{Classes, may_end_later};
use super::escape::Characters;
use super::{Result, fail, too_deep};
use ichor_ir::{CharSet, Code, Count, Diagnostic, Expr, ExprKind, Limits, Span};

pub(super) const TO_IGNORE_CASE: &str =
    r#"to ignore case, write `"text"i` outside the regex, or `[aA]`"#;

/// Reads the regex `text`, slashes included, which stands inside `depth` groups.
pub(super) fn parse(
    text: &str,
    span: Span,
    classes: &mut Classes,
    limits: &Limits,
    depth: usize,
) -> Result<Expr> {
    if text == "//" {
        return fail(span, "this regex is empty", "a comment starts with `;`");
    }
    let mut characters = Characters::new(&text[..text.len() - 1], span);
    characters.next();
    let mut reader = Reader { characters, classes, limits, doubtful_class: None };
    let body = reader.choice(depth)?;
    let start = reader.characters.here();
    if reader.characters.eat(")") {
        let help = r"write `\)` to match a parenthesis";
        return fail(reader.characters.since(start), "this `)` closes nothing", help);
    }
    Ok(ExprKind::Regex(Box::new(body)).at(span))
}

/// The count `{min,max}`, from its digits.
pub(super) fn count(min: &str, max: Option<&str>, span: Span, limits: &Limits) -> Result<Count> {
    let number = |digits: &str| match digits.parse() {
        Ok(number) if number <= limits.repeat_count => Ok(number),
        _ => {
            let message = format!("this count is above the limit of {}", limits.repeat_count);
            let help =
                "use `*` or `+` and check the length afterwards, or raise `Limits::repeat_count`";
            Err(Box::new(Diagnostic::error(Code::Limit, span, message, help)))
        }
    };
    let count = Count { min: number(min)?, max: max.map(number).transpose()? };
    if count.max.is_some_and(|max| max < count.min) {
        return fail(span, "this count runs backwards", "put the smaller number first");
    }
    Ok(count)
}

/// One item as itself, and any other number of them joined.
pub(super) fn joined(mut items: Vec<Expr>, join: fn(Vec<Expr>) -> ExprKind, span: Span) -> Expr {
    if items.len() == 1 { items.remove(0) } else { join(items).at(span) }
}

struct Reader<'r, 'a> {
    characters: Characters<'r>,
    classes: &'r mut Classes<'a>,
    limits: &'r Limits,
    /// An earlier class that a bare `]` would close in other dialects.
    doubtful_class: Option<Span>,
}

impl Reader<'_, '_> {
    fn choice(&mut self, depth: usize) -> Result<Expr> {
        let start = self.characters.here();
        let mut alternatives = vec![self.sequence(depth)?];
        while self.characters.eat("|") {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(joined(alternatives, ExprKind::Choice, self.characters.since(start)))
    }

    fn sequence(&mut self, depth: usize) -> Result<Expr> {
        let start = self.characters.here();
        let mut items = Vec::new();
        while !matches!(self.characters.peek(), None | Some('|' | ')')) {
            let atom = match self.characters.peek() {
                Some('(') => self.group(depth + 1)?,
                _ => self.class()?,
            };
            items.push(self.quantified(atom)?);
        }
        Ok(joined(items, ExprKind::Sequence, self.characters.since(start)))
    }

    fn quantified(&mut self, atom: Expr) -> Result<Expr> {
        let start = self.characters.here();
        let Some(count) = self.quantifier()? else { return Ok(atom) };
        if self.characters.eat("?") {
            let help = r#"say what the repetition may not cross: `/"[^"]*"/`, or `"/*" (!"*/" .)* "*/"` outside a regex"#;
            return fail(self.characters.since(start), "a regex has no lazy quantifiers", help);
        }
        if self.quantifier()?.is_some() {
            let help = "put the first in a group, as in `(a+)*`; a repetition outside a regex is possessive already";
            return fail(self.characters.since(start), "one quantifier follows another", help);
        }
        let span = self.characters.since(atom.span);
        Ok(ExprKind::Repeat(Box::new(atom), count).at(span))
    }

    fn quantifier(&mut self) -> Result<Option<Count>> {
        for (mark, count) in [("*", Count::STAR), ("+", Count::PLUS), ("?", Count::OPTIONAL)] {
            if self.characters.eat(mark) {
                return Ok(Some(count));
            }
        }
        // A brace that opens no count is itself.
        let Some(rest) = self.characters.rest.strip_prefix('{') else { return Ok(None) };
        let length = rest.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b',')).count();
        let (inside, after) = rest.split_at(length);
        let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
        if !after.starts_with('}') || max.contains(',') || (min.is_empty() && max.is_empty()) {
            return Ok(None);
        }
        let start = self.characters.here();
        self.characters.skip(length + 2);
        let span = self.characters.since(start);
        if min.is_empty() {
            return fail(span, "this count has no minimum", format!("write `{{0,{max}}}`"));
        }
        count(min, Some(max).filter(|max| !max.is_empty()), span, self.limits).map(Some)
    }

    fn group(&mut self, depth: usize) -> Result<Expr> {
        let start = self.characters.here();
        let wrap = if self.characters.eat("(?=") {
            ExprKind::And
        } else if self.characters.eat("(?!") {
            ExprKind::Not
        } else {
            self.open_group()?;
            ExprKind::Group
        };
        let opening = self.characters.since(start);
        if depth > self.limits.nesting {
            return Err(too_deep(opening, self.limits));
        }
        let body = self.choice(depth)?;
        if !self.characters.eat(")") {
            let help = r"add a `)`, or write `\(` to match a parenthesis";
            return fail(opening, "this group is not closed", help);
        }
        Ok(wrap(Box::new(body)).at(self.characters.since(start)))
    }

    fn open_group(&mut self) -> Result<()> {
        let characters = &mut self.characters;
        let start = characters.here();
        let (message, help) = if characters.eat("(?:") {
            return Ok(());
        } else if characters.eat("(?<=") || characters.eat("(?<!") {
            (
                "a regex cannot look behind",
                "use a lexer mode or `@refine` for a token that depends on what precedes it",
            )
        } else if characters.eat("(?<") || characters.eat("(?P") || characters.eat("(?'") {
            (
                "a regex has no named groups",
                "write `(…)`; to capture the parts, make them tokens and label them in a rule",
            )
        } else if characters.eat("(?") {
            ("a regex has no flags or special groups", TO_IGNORE_CASE)
        } else {
            characters.next();
            return Ok(());
        };
        fail(characters.since(start), message, help)
    }

    /// Takes something that matches one character.
    fn class(&mut self) -> Result<Expr> {
        let characters = &mut self.characters;
        let start = characters.here();
        if let Some((length, message, help)) = refusal(characters.rest) {
            characters.skip(length);
            return fail(characters.since(start), message, help);
        }
        let kind = if characters.eat(".") {
            ExprKind::Any
        } else if characters.peek() == Some('[') {
            let before = characters.rest;
            let set = self.classes.class(characters)?;
            let (class, span) = (before.strip_suffix(characters.rest), characters.since(start));
            // In `[][a]` and `[^][]`, the `]` that other dialects stop at ends another class here.
            if matches!(class, Some("[]" | "[^]")) && characters.peek() == Some('[') {
                return ends_early(span);
            }
            self.doubtful_class =
                class.filter(|it| may_end_later(it)).map(|_| span).or(self.doubtful_class);
            ExprKind::Class(set)
        } else if let (Some(']'), Some(class)) = (characters.peek(), self.doubtful_class) {
            return ends_early(class);
        } else if let Some(set) = self.classes.shorthand(characters)? {
            ExprKind::Class(set)
        } else {
            ExprKind::Class(CharSet::single(characters.character()?))
        };
        Ok(kind.at(characters.since(start)))
    }
}

fn ends_early(class: Span) -> Result<Expr> {
    let help = r"classes do not nest, and each ends at its first `]`: write `\]` and `\[` for the brackets themselves";
    fail(class, "this class ends before the `]` that seems to close it", help)
}

/// What other regex dialects allow at the start of `rest`: its length, and what to say of it.
fn refusal(rest: &str) -> Option<(usize, &'static str, &'static str)> {
    const ANCHOR: &str = "a regex has no anchors";
    const START: &str = r"a token starts where the last one ended, so drop it; write `@bof` before the regex for the start of the input, or `\^` for the character";
    const END: &str = r"drop it; write `@eof` after the regex for the end of the input, or `\$` for the character";
    Some(match rest.as_bytes() {
        [b'^', ..] => (1, ANCHOR, START),
        [b'\\', b'A', ..] => (2, ANCHOR, START),
        [b'$', ..] => (1, ANCHOR, END),
        [b'\\', b'z' | b'Z', ..] => (2, ANCHOR, END),
        [b'\\', b'b' | b'B', ..] => (
            2,
            ANCHOR,
            r"the longest match keeps words whole; to test for the end of one, write `(?!\w)`",
        ),
        [b'\\', b'1'..=b'9' | b'k', ..] => {
            (2, "a regex has no back-references", "write `n:/…/` and later `$n`, outside the regex")
        }
        [b'*' | b'+' | b'?', ..] => (
            1,
            "this quantifier repeats nothing",
            "put a backslash before it to match the character; a comment starts with `;`",
        ),
        _ => return None,
    })
}
