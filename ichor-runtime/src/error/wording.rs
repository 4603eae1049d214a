//! Puts a failure into words.

use super::brackets::Brackets;
use super::causes::{self, Cause, Mismatch};
use super::unclosed::{Supplied, may_close};
use super::{Details, ErrorKind, Related, SyntaxError, is_misspelling, layout, names};
use crate::input::Input;
use crate::input::failure::{Failure, Test};
use crate::lexer::{BadString, Cursor, string_kind};
use crate::plan::{KindId, Plan, Token, TokenKind};
use crate::system::maps::TextMap;
use crate::system::sort::sort_by_number;
use crate::text::bytes::byte_of;
use crate::text::columns::Column;
use crate::{Excerpt, LineIndex, Span, visible};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// The most things that a message says were expected.
const MAX_LISTED: usize = 5;

/// A repair that lets the parse go on.
pub(crate) struct Advice<'a> {
    pub remedy: Remedy<'a>,
    pub span: Span,
    /// Whether it is before the error and not at it.
    pub is_elsewhere: bool,
}

impl Advice<'_> {
    /// Whether the text that it asks for is there already, or would be read as another token.
    fn writes_in_vain(&self, plan: &Plan, source: &str) -> bool {
        match self.remedy {
            Remedy::Insert(new) | Remedy::Replace(new) | Remedy::Respell(new) => {
                *new == source[self.span.range()] || causes::is_never_lexed(plan, new)
            }
            Remedy::Remove | Remedy::Reindent(_) | Remedy::AddLine(_) => false,
        }
    }
}

pub(crate) enum Remedy<'a> {
    Insert(&'a str),
    Remove,
    Replace(&'a str),
    Respell(&'a str),
    /// Finish the block before with a line, such as one that begins with this word.
    AddLine(&'a str),

    /// Move the token, which is first on its line, to this column.
    Reindent(Column),
}

/// Makes the errors of one source.
pub(crate) struct Reporter {
    lines: LineIndex,
    brackets: Brackets,
    /// Whether the caller will pass each error to `unclosed::point_at_node`, with the recovered tree.
    has_tree_later: bool,
}

impl Reporter {
    pub fn new(input: &Input) -> Self {
        Self {
            lines: LineIndex::partial(input.source, input.plan.vocabulary.has_trivia),
            brackets: Brackets::default(),
            has_tree_later: false,
        }
    }

    /// A reporter whose errors a recovered tree will finish.
    pub fn with_tree_later(self) -> Self {
        Self { has_tree_later: true, ..self }
    }

    /// Looks for no unclosed bracket before `cursor`, at which a form begins.
    pub fn start_at(&mut self, cursor: Cursor) {
        self.brackets = Brackets::from(cursor);
    }

    pub fn report(
        &mut self,
        input: &mut Input,
        failure: Failure,
        advice: Option<Advice>,
    ) -> SyntaxError {
        let mut failure = failure.explained(input);
        self.lines.extend_to(input.source, failure.span().map_or(0, |span| span.start as usize));
        let advice = advice.filter(|it| !it.writes_in_vain(input.plan, input.source));
        let mut details = self.describe(input, &failure);

        if let Some(found) = failure.found().filter(|&found| !input.is_lexical_error(found)) {
            self.point_at_unclosed(input, &mut details, found, advice.as_ref());
        }
        details.supplied = match (&advice, failure.found()) {
            _ if !self.has_tree_later => None,
            (Some(Advice { remedy: Remedy::Insert(text), span, .. }), _)
                if may_close(input.plan, text) =>
            {
                Supplied::new(input, span.start, Some(text))
            }
            (None, Some(Token { kind: TokenKind::END, .. })) => {
                Supplied::new(input, details.span.start, None)
            }
            _ => None,
        };
        if let Failure::Misplaced { found, tests, .. } = &failure {
            let end = &input.plan.schema.kind(KindId::END).expected;
            let expects_only_end = matches!(&details.expected[..], [only] if only == end);
            layout::describe(
                &mut details,
                input.source,
                *found,
                tests,
                advice.as_ref(),
                expects_only_end,
            );
        }
        if let Some(advice) = advice {
            self.advise(input.source, &mut details, &advice);
        }
        let first = input.source.chars().take(3).map(byte_of);
        if input.plan.vocabulary.bytes
            && failure.found().is_some()
            && details.excerpt.position().line == 1
            && first.eq("\u{feff}".bytes().map(Some))
        {
            let note =
                "the input begins with a byte-order mark, which this grammar reads as three bytes";
            (details.cause, details.note) = (None, Some(note.into()));
        }
        SyntaxError(Box::new(details))
    }

    /// Adds the bracket that the error at `found` shows to be unclosed, if there is one.
    fn point_at_unclosed(
        &mut self,
        input: &mut Input,
        details: &mut Details,
        found: Token,
        advice: Option<&Advice>,
    ) {
        // Tables without a lexer spell all that they expected as one class.
        let is_expected = |closer| {
            details.expected.iter().any(|text| {
                let body = text.get(1..text.len().saturating_sub(1)).unwrap_or_default();
                body.chars().eq([closer])
                    || text.starts_with('[') && !body.starts_with('^') && body.contains(closer)
            })
        };
        let supplies = match advice {
            // A string that lacks its end holds the closing bracket.
            Some(Advice { remedy: Remedy::Insert(text), .. })
                if text.parse().is_ok_and(|quote| string_kind(input.plan, quote).is_some()) =>
            {
                return;
            }
            Some(&Advice { remedy: Remedy::Insert(text), is_elsewhere: false, .. }) => Some(text),
            _ => None,
        };
        if let Some(span) = self.brackets.unclosed(input, found.span.start, is_expected, supplies) {
            let message = format!("this `{}` is not closed", &input.source[span.range()]);
            details.related.push(self.related(input.source, span, message));
        } else if found.kind == TokenKind::END
            && let Some(span) = self.brackets.unclosed_mode(input, found.span.start)
        {
            let opener = &input.source[span.range()];
            let is_paired = opener.contains(|it| "\"'`([{<".contains(it));
            let (name, state) =
                (names::of_text(opener), if is_paired { "closed" } else { "finished" });
            let message = format!("this {} is not {state}", names::without_article(&name));
            details.related.push(self.related(input.source, span, message));
        }
    }

    fn describe(&self, input: &Input, failure: &Failure) -> Details {
        let (source, nowhere) = (input.source, Span::default());
        let error = |kind, span, message: &str| self.error(source, kind, span, visible(message));
        match failure.clone() {
            Failure::Unexpected { found, expected } => {
                self.unexpected_token(input, found, expected, &[])
            }
            Failure::Misplaced { found, expected, tests } => {
                self.unexpected_token(input, found, expected, &tests)
            }
            Failure::Characters { found, expected, strings } => {
                let words = names::of_characters(input.plan, &expected, &strings);
                self.unexpected(input, found, &[], expected, words)
            }
            Failure::Refused(span, message) => error(ErrorKind::Unexpected, span, &message),
            Failure::Rejected(span, message) => error(ErrorKind::Lexical, span, &message),
            Failure::TooDeep(span) => Details {
                help: Some("`Options::max_depth` sets this limit".into()),
                ..error(
                    ErrorKind::Limit,
                    span,
                    &format!("nesting is deeper than {} levels", input.options.max_depth),
                )
            },
            Failure::TooManyReadings(span) => error(
                ErrorKind::Limit,
                span,
                "the token that starts here nests too deep for the ways in which it can be read",
            ),
            Failure::TooMuchRecalling(span) => Details {
                help: Some("let an `@error` token take the text that is never closed".into()),
                ..error(
                    ErrorKind::Limit,
                    span,
                    "too many tokens have searched far for a remembered text",
                )
            },
            Failure::CallbacksTooDeep(span, limit) => error(
                ErrorKind::Limit,
                span,
                &format!("nesting of callbacks is deeper than {limit} levels"),
            ),
            Failure::TooAmbiguous { rule, span } => {
                let (name, limit) =
                    (&input.plan.schema.rules[rule.index()].name, input.options.max_work);
                let message =
                    format!("`{name}` is too ambiguous: the work limit of {limit} is passed");
                let help = "change the rule so that fewer readings of a text stay open, or raise `Options::max_work`";
                Details { help: Some(help.into()), ..error(ErrorKind::Limit, span, &message) }
            }
            Failure::TooManyTexts(span) => Details {
                help: Some("let fewer alternatives label the same place differently".into()),
                ..error(
                    ErrorKind::Limit,
                    span,
                    "too many combinations of remembered texts have been tried",
                )
            },
            Failure::TooManyColumns(span) => Details {
                help: Some("let alternatives that begin alike agree on `@indent`".into()),
                ..error(ErrorKind::Limit, span, "too many reference columns have been tried")
            },
            Failure::TooLong => error(ErrorKind::Limit, nowhere, "the input is 4 GiB or longer"),
            Failure::TooManyNodes => error(
                ErrorKind::Limit,
                nowhere,
                "the grammar makes too many nodes that cover no text",
            ),
            Failure::NoStart(rule) => {
                let name = &input.plan.schema.rules[rule.index()].name;
                error(
                    ErrorKind::Usage,
                    nowhere,
                    &format!(
                        "the tables cannot start from `{name}`: make it the root when the grammar is loaded"
                    ),
                )
            }
            Failure::Usage(span, message) => error(ErrorKind::Usage, span, &message),
        }
    }

    fn unexpected_token(
        &self,
        input: &Input,
        found: Token,
        mut leaves: Vec<KindId>,
        tests: &[Test],
    ) -> Details {
        let (plan, text) = (input.plan, &input.source[found.span.range()]);
        sort_by_number(&mut leaves, |leaf| leaf.index() as u64);
        leaves.dedup();
        let remembered = tests.iter().filter_map(|test| match *test {
            Test::Text(id) => Some(input.remembered_text(id)),
            _ => None,
        });
        let expected = leaves.iter().map(|&leaf| plan.schema.kind(leaf).expected.to_string());
        let expected =
            dedup(remembered.clone().map(|text| crate::Quoted(text).to_string()).chain(expected));
        let mut details = self.unexpected(
            input,
            found,
            &leaves,
            expected,
            dedup(remembered.clone().map(names::of_text).chain(names::of_expected(plan, &leaves))),
        );
        let mut words =
            leaves.iter().filter_map(|&leaf| plan.schema.kind(leaf).fixed_text.as_deref());
        let is_meant =
            |word: &&str| is_misspelling(text, word) && !causes::is_never_lexed(plan, word);
        details.help = words.find(is_meant).map(did_you_mean);
        let rest = &input.source[found.span.start as usize..];
        if let Some(whole) = { remembered }.find(|it| it.len() > text.len() && rest.starts_with(it))
        {
            let whole = names::of_text(whole);
            details.note =
                Some(format!("{whole} is read as several tokens, and only one can repeat a text"));
        }
        details
    }

    /// `words` say what the message calls all that is `expected`.
    fn unexpected(
        &self,
        input: &Input,
        mut found: Token,
        leaves: &[KindId],
        expected: Vec<String>,
        words: Vec<String>,
    ) -> Details {
        let (plan, source) = (input.plan, input.source);
        let is_unmatched = found.kind == TokenKind::UNMATCHED && !input.is_scannerless();
        if is_unmatched {
            found = input.character_at(found.span.start);
        }
        let lexical = |message| self.error(source, ErrorKind::Lexical, found.span, message);
        let error = plan.vocabulary.kind(found.kind).error.as_deref();
        if let Some(message) = error.filter(|message| !message.is_empty()) {
            return Details { expected, ..lexical(visible(message)) };
        }
        let is_unmatched = is_unmatched || error.is_some();
        let rest = &source[found.span.start as usize..];
        if let Some(string) = is_unmatched.then(|| BadString::find(plan, rest)).flatten() {
            let flaw = string.sound_part(plan).filter(|_| string.is_closed);
            let flaw = flaw.map(|offset| input.character_at(found.span.start + offset as u32).span);
            let mut details = lexical(
                if string.is_closed { "malformed string" } else { "unterminated string" }.into(),
            );
            if let Some(span) = flaw {
                let message = match &source[span.range()] {
                    "\\" => "this escape is not valid".into(),
                    text => format!("a string cannot hold {}", names::of_text(text)),
                };
                details.related.push(self.related(source, span, message));
            }
            details.label = if string.is_closed {
                String::new()
            } else {
                // Unless the quote is tripled, its partner has been sought only on its own line.
                let extent = if string.quote.len() == 1 { " on this line" } else { "" };
                let quote = names::of_text(string.quote);
                format!("no closing {} follows{extent}", names::without_article(&quote))
            };
            return Details { expected, ..details };
        }

        let name = match found.kind {
            TokenKind::END => "end of input".into(),
            _ if found.span.is_empty() => {
                visible(&plan.schema.kind(plan.vocabulary.kind(found.kind).leaf).name)
            }
            _ => names::of_text(&source[found.span.range()]),
        };
        let unexpected = format!("unexpected {}", names::without_article(&name));
        let (message, label) = match words.len() {
            0 => (unexpected, String::new()),
            1..=MAX_LISTED => (format!("expected {}, found {name}", either(&words)), String::new()),
            count => {
                let first = words[..MAX_LISTED - 1].join(", ");
                (
                    unexpected,
                    format!("expected {first} or one of {} others", count + 1 - MAX_LISTED),
                )
            }
        };
        let kind = if is_unmatched { ErrorKind::Lexical } else { ErrorKind::Unexpected };
        let details = self.error(source, kind, found.span, message);
        let may_end = expected.iter().any(|it| *it == plan.schema.kind(KindId::END).expected);
        let (cause, note) = Mismatch { plan, source, found, leaves, may_end }.explain().unzip();
        Details { expected, label, cause, note, ..details }
    }

    fn advise(&self, source: &str, details: &mut Details, advice: &Advice) {
        let old = match &source[advice.span.range()] {
            "" => "the empty token".into(),
            text => names::of_text(text),
        };
        let help = match advice.remedy {
            Remedy::Insert(new) => format!("insert {}", names::of_text(new)),
            Remedy::Remove => format!("remove {old}"),
            Remedy::Replace(new) => format!("replace {old} with {}", names::of_text(new)),
            Remedy::Respell(word) => did_you_mean(word),
            Remedy::AddLine(word) => format!(
                "the block before needs a further line, such as one with {}",
                names::of_text(word)
            ),
            Remedy::Reindent(column) if column.has_tabs() => {
                let before = &source[..advice.span.start as usize];
                let tabs = before.len() - before.trim_end_matches('\t').len();
                let has_only_tabs = tabs > 0 && !before.trim_end_matches('\t').ends_with(' ');
                match (column.characters as usize).cmp(&(tabs + 1)) {
                    Ordering::Greater if has_only_tabs => format!("indent {old} further"),
                    Ordering::Less if has_only_tabs => format!("indent {old} less"),
                    _ => format!("indent {old} with the tabs that its neighbours have"),
                }
            }
            Remedy::Reindent(column) => format!("start {old} in column {}", column.characters),
        };
        let is_on_its_line = || {
            self.lines.position(source, advice.span.start).line == details.excerpt.position().line
        };
        if advice.is_elsewhere || !matches!(advice.remedy, Remedy::AddLine(_)) && !is_on_its_line()
        {
            let message = match advice.remedy {
                Remedy::Insert(new) => format!("{} may be missing here", names::of_text(new)),
                _ => "the mistake may be here".into(),
            };
            details.related.push(self.related(source, advice.span, message));
        }
        // A keyword that merely follows a gap or another mistake was not meant as a name.
        let is_gap = advice.is_elsewhere || matches!(advice.remedy, Remedy::Insert(_));
        if is_gap && matches!(details.cause, Some(Cause::Reserved(_))) {
            (details.cause, details.note) = (None, None);
        }
        details.help = Some(help);
    }

    fn error(&self, source: &str, kind: ErrorKind, span: Span, message: String) -> Details {
        Details::new(kind, span, self.excerpt(source, span), message)
    }

    fn related(&self, source: &str, span: Span, message: String) -> Related {
        Related { span, message, excerpt: self.excerpt(source, span) }
    }

    fn excerpt(&self, source: &str, span: Span) -> Excerpt {
        Excerpt::at(source, span, self.lines.position(source, span.start))
    }
}

fn did_you_mean(word: &str) -> String {
    format!("did you mean `{word}`?")
}

/// "a, b or c".
fn either(words: &[String]) -> String {
    match words {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => words.concat(),
    }
}

/// The texts without repeats, in their order.
fn dedup(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = TextMap::default();
    texts.into_iter().filter(|text| seen.insert(text.as_str().into(), ())).collect()
}
