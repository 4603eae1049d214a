//! ANTLR 4: the declarations of one `.g4` file.

mod characters;
mod code;
mod elements;

use std::collections::BTreeSet;

use ichor_ir::{Expr, FileId, Limits, Name, Rule, Span, Style};

use super::{Input, furniture, is_word_character};
use crate::Fallible;
use crate::cursor::{CommentShape, Cursor, comment_among};
use crate::document::Document;
use crate::errors::{syntax_error, unsupported};
use elements::{Extras, Reader};

/// Which rules a file may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Lexer,
    Parser,
    Combined,
}

/// All that stands before a file's first rule.
#[derive(Clone, Debug)]
pub struct Header {
    pub kind: Kind,
    pub name: Name,
    /// `tokenVocab`.
    pub vocabulary: Option<Name>,
    pub imports: Vec<Name>,
    /// `caseInsensitive`.
    pub ignore_case: bool,
    /// Those of `tokens { … }`.
    pub tokens: Vec<Name>,
}

/// One file, read.
pub struct File {
    pub docs: String,
    /// Each has one level. Parentheses are `ExprKind::Group`, and `~` is `ExprKind::Not`.
    pub parser_rules: Vec<Rule>,
    pub lexer_rules: Vec<LexerRule>,
    pub modes: Vec<Name>,
    pub marks: Marks,
}

/// The places of what expressions cannot say.
#[derive(Default)]
pub struct Marks {
    /// The repetitions that end in a second `?`.
    pub non_greedy: BTreeSet<Span>,
    /// The alternatives with `<assoc=right>`.
    pub right_associative: BTreeSet<Span>,
    pub predicates: Vec<Span>,
    pub first_code: Option<Span>,
}

/// A token or a fragment.
pub struct LexerRule {
    pub name: Name,
    pub docs: String,
    pub body: Expr,
    pub is_fragment: bool,
    /// `None` for the default mode.
    pub mode: Option<String>,
    pub commands: Vec<Command>,
}

/// What stands after `->`.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Skip,
    More,
    Type(Name),
    Channel(Name),
    Mode(Name),
    PushMode(Name),
    PopMode,
}

fn comments(text: &str) -> Option<CommentShape> {
    comment_among(text, &[CommentShape::Line("//"), CommentShape::Block("/*", "*/")])
}

/// Whether `name` is a token's, and not a parser rule's.
fn is_token_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Reads a file up to its first rule.
pub fn header(text: &str, file: FileId, limits: &Limits) -> Fallible<Header> {
    let text = furniture::blanked(text, Style::Antlr);
    let mut cursor = Cursor::new(&text, file, limits, comments);
    let header = Reader::default().header(&mut cursor);
    cursor.finish(header)
}

/// Reads a whole file. An imported one takes `ignore_case` from the file that imports it.
pub fn read(text: &str, file: FileId, limits: &Limits, ignore_case: bool) -> Fallible<File> {
    let text = &furniture::blanked(text, Style::Antlr);
    let mut reader = Reader::default();
    let (mut lexer_rules, mut modes) = (Vec::new(), Vec::<Name>::new());
    let input = Input { text, name: "", file, style: Style::Antlr, limits };
    let document = input.read(comments, |cursor, document| {
        let kind = reader.header(cursor)?.kind;
        while !cursor.is_done() {
            if keyword(cursor, "mode") {
                modes.push(identifier(cursor, "the name of a mode")?);
                cursor.expect(";")?;
                continue;
            }
            let is_fragment = keyword(cursor, "fragment");
            while ["public", "private", "protected"].iter().any(|word| keyword(cursor, word)) {}
            let name = identifier(cursor, "a rule")?;
            check_kind(kind, &name)?;
            if is_token_name(&name.text) {
                let (body, commands) = reader.lexer_rule(cursor, ignore_case)?;
                let mode = modes.last().map(|mode| mode.text.clone());
                let (docs, empty) = (String::new(), crate::exprs::empty(name.span));
                document.define(name.clone(), empty, cursor);
                lexer_rules.push(LexerRule { name, docs, body, is_fragment, mode, commands });
            } else {
                reader.parser_rule(cursor, name, document)?;
            }
        }
        Ok(())
    })?;
    let rules = document.definitions.into_iter().map(|definition| definition.rule);
    let (documented, parser_rules): (Vec<_>, Vec<_>) =
        rules.partition(|rule| is_token_name(&rule.name.text));
    for (rule, documented) in lexer_rules.iter_mut().zip(documented) {
        rule.docs = documented.docs;
    }
    Ok(File { docs: document.docs, parser_rules, lexer_rules, modes, marks: reader.marks })
}

fn check_kind(kind: Kind, rule: &Name) -> Fallible<()> {
    let (found, holder, other) = match (kind, is_token_name(&rule.text)) {
        (Kind::Lexer, false) => ("parser", "lexer", "a small letter"),
        (Kind::Parser, true) => ("lexer", "parser", "a capital"),
        _ => return Ok(()),
    };
    let message = format!("the {found} rule `{}` stands in a {holder} grammar", rule.text);
    let help = format!("move it to the {found} grammar, or do not begin its name with {other}");
    Err(syntax_error(rule.span, message, help))
}

impl Reader {
    fn header(&mut self, cursor: &mut Cursor) -> Fallible<Header> {
        let kind = if keyword(cursor, "lexer") {
            Kind::Lexer
        } else if keyword(cursor, "parser") {
            Kind::Parser
        } else {
            Kind::Combined
        };
        if !keyword(cursor, "grammar") {
            return Err(cursor.expected("`grammar` and its name"));
        }
        let name = identifier(cursor, "the grammar's name")?;
        cursor.expect(";")?;
        let (imports, tokens) = (Vec::new(), Vec::new());
        let mut header =
            Header { kind, name, vocabulary: None, imports, ignore_case: false, tokens };
        loop {
            if opens(cursor, "options") {
                for (option, value) in options(cursor)? {
                    match option.text.as_str() {
                        "tokenVocab" => header.vocabulary = Some(value),
                        "caseInsensitive" => header.ignore_case = is_true(&value),
                        "superClass" => _ = self.marks.first_code.get_or_insert(option.span),
                        _ => {}
                    }
                }
            } else if opens(cursor, "tokens") {
                header.tokens.extend(names(cursor)?);
            } else if opens(cursor, "channels") {
                names(cursor)?;
            } else if keyword(cursor, "import") {
                header.imports.extend(imported(cursor)?);
            } else if !self.named_action(cursor)? {
                return Ok(header);
            }
        }
    }

    /// Reads a token's definition from after its name.
    fn lexer_rule(
        &mut self,
        cursor: &mut Cursor,
        ignore_case: bool,
    ) -> Fallible<(Expr, Vec<Command>)> {
        let own = if opens(cursor, "options") { options(cursor)? } else { Vec::new() };
        let has_options = !own.is_empty();
        let own = own.iter().rfind(|(option, _)| option.text == "caseInsensitive");
        self.ignore_case = own.map_or(ignore_case, |(_, value)| is_true(value));
        (self.in_lexer, self.extras) = (true, Extras::default());
        cursor.expect(":")?;
        let start = cursor.at();
        let mut alternatives = vec![(self.alternative(cursor)?, commands(cursor)?)];
        while cursor.eat("|") {
            alternatives.push((self.alternative(cursor)?, commands(cursor)?));
        }
        let span = cursor.since(start);
        cursor.expect(";")?;
        let (bodies, mut commands): (Vec<_>, Vec<_>) = alternatives.into_iter().unzip();
        if commands.len() > 1 && commands.iter().any(|commands| !commands.is_empty()) {
            let message = "commands stand in a token that has several alternatives";
            return Err(syntax_error(span, message, "put the alternatives in parentheses"));
        }
        let body = crate::exprs::choice(bodies, span);
        let commands = commands.swap_remove(0);
        // A string in a rule stands for no token in parentheses.
        let body = match !has_options && may_have_alias(&self.extras, &commands) {
            true => body,
            false => ichor_ir::ExprKind::Group(Box::new(body)).at(span),
        };
        Ok((body, commands))
    }

    /// Reads a parser rule from after its name.
    fn parser_rule(
        &mut self,
        cursor: &mut Cursor,
        name: Name,
        document: &mut Document,
    ) -> Fallible<()> {
        (self.ignore_case, self.in_lexer) = (false, false);
        loop {
            if keyword(cursor, "throws") {
                while cursor.name(is_qualified).is_some() && cursor.eat(",") {}
            } else if opens(cursor, "options") {
                options(cursor)?;
            } else if !(keyword(cursor, "returns")
                || keyword(cursor, "locals")
                || self.arguments(cursor)?
                || self.named_action(cursor)?)
            {
                break;
            }
        }
        cursor.expect(":")?;
        let (mut bodies, mut labels) = (Vec::new(), Vec::new());
        while bodies.is_empty() || cursor.eat("|") {
            bodies.push(self.alternative(cursor)?);
            let label = cursor.eat("#").then(|| identifier(cursor, "the alternative's name"));
            labels.push(label.transpose()?);
        }
        cursor.expect(";")?;
        while keyword(cursor, "catch") || keyword(cursor, "finally") {
            self.arguments(cursor)?;
            self.action(cursor)?;
        }
        let body = ichor_ir::ExprKind::Choice(bodies).at(name.span);
        let rule = &mut document.define(name, body, cursor).rule;
        for (branch, label) in rule.levels[0].branches.iter_mut().zip(labels) {
            branch.name = label;
        }
        Ok(())
    }
}

/// Whether a rule's string stands for a token that has this beside the same string. ANTLR knows only
/// a few shapes: one action after it, or up to two commands, of which one may have an argument.
fn may_have_alias(extras: &Extras, commands: &[Command]) -> bool {
    let is_bare = |it: &Command| matches!(it, Command::Skip | Command::More | Command::PopMode);
    let is_known_shape = match (extras.later_actions, commands) {
        (0 | 1, []) | (0, [_]) => true,
        (0, [first, second]) => is_bare(first) || is_bare(second),
        _ => false,
    };
    is_known_shape && !extras.has_others
}

fn is_qualified(character: char) -> bool {
    is_word_character(character) || character == '.'
}

fn identifier(cursor: &mut Cursor, what: &str) -> Fallible<Name> {
    cursor.name(is_word_character).ok_or_else(|| cursor.expected(what))
}

/// Takes `word`, if it is the next name.
fn keyword(cursor: &mut Cursor, word: &str) -> bool {
    let is_next = |cursor: &mut Cursor| cursor.name(is_word_character).filter(|it| it.text == word);
    cursor.sees(word) && cursor.attempt(is_next).is_some()
}

/// Takes `word {`. Without the brace, the word may name a rule.
fn opens(cursor: &mut Cursor, word: &str) -> bool {
    cursor.attempt(|cursor| (keyword(cursor, word) && cursor.eat("{")).then_some(())).is_some()
}

/// The value of an option: a name, a string or a number.
fn value(cursor: &mut Cursor) -> Fallible<Name> {
    let start = cursor.at();
    let text = match cursor.peek() {
        Some('\'') => characters::string(cursor)?.unwrap_or_default(),
        Some('{') => code::pass(cursor, '}').map(|_| String::new())?,
        _ => cursor.take_while(|next| is_qualified(next) || next == '-').to_owned(),
    };
    match cursor.at() == start {
        true => Err(cursor.expected("a value")),
        false => Ok(Name { text, span: cursor.end_item(start) }),
    }
}

/// Whether an option's `value` is the bare word `true`. ANTLR does not take it in quotes.
fn is_true(value: &Name) -> bool {
    value.text == "true" && value.span.range().len() == value.text.len()
}

/// Reads `name = value;` up to and with the closing brace.
fn options(cursor: &mut Cursor) -> Fallible<Vec<(Name, Name)>> {
    let mut options = Vec::new();
    while !cursor.eat("}") {
        let name = identifier(cursor, "an option or `}`")?;
        cursor.expect("=")?;
        options.push((name, value(cursor)?));
        cursor.expect(";")?;
    }
    Ok(options)
}

/// Reads names with commas between them, up to and with the closing brace.
fn names(cursor: &mut Cursor) -> Fallible<Vec<Name>> {
    let mut names = Vec::new();
    while !cursor.eat("}") {
        names.push(identifier(cursor, "a name or `}`")?);
        if !cursor.sees("}") {
            cursor.expect(",")?;
        }
    }
    Ok(names)
}

/// Reads the grammars that an `import` names. Each may have an alias in front.
fn imported(cursor: &mut Cursor) -> Fallible<Vec<Name>> {
    let mut names = Vec::new();
    while names.is_empty() || cursor.eat(",") {
        let first = identifier(cursor, "the name of a grammar")?;
        let is_alias = cursor.eat("=");
        names.push(if is_alias { identifier(cursor, "the name of a grammar")? } else { first });
    }
    cursor.expect(";").map(|()| names)
}

fn commands(cursor: &mut Cursor) -> Fallible<Vec<Command>> {
    let mut commands = Vec::new();
    while cursor.eat(if commands.is_empty() { "->" } else { "," }) {
        let name = identifier(cursor, "a command")?;
        let mut argument = || {
            cursor.expect("(")?;
            let argument = value(cursor)?;
            if !name.text.eq_ignore_ascii_case("channel")
                && argument.text.parse::<u32>().is_ok_and(|it| it > 0)
            {
                let message = "a token or a mode is given by its number";
                return Err(unsupported(argument.span, message, "write its name"));
            }
            cursor.expect(")").map(|()| argument)
        };
        // ANTLR finds a command by its name with a capital, so that spelling works too.
        let (first, rest) = name.text.split_at(name.text.ceil_char_boundary(1));
        let command = format!("{}{rest}", first.to_lowercase());
        commands.push(match command.as_str() {
            "skip" => Command::Skip,
            "more" => Command::More,
            "popMode" => Command::PopMode,
            "type" => Command::Type(argument()?),
            "channel" => Command::Channel(argument()?),
            "mode" => Command::Mode(argument()?),
            "pushMode" => Command::PushMode(argument()?),
            _ => {
                let other = &name.text;
                let help = "use `skip`, `more`, `type`, `channel`, `mode`, `pushMode` or `popMode`";
                return Err(syntax_error(
                    name.span,
                    format!("there is no command `{other}`"),
                    help,
                ));
            }
        });
    }
    Ok(commands)
}
