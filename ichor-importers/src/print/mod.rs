//! Prints a grammar as Aether.

mod expr;
mod names;
mod tokens;

use ichor_ir::{
    Associativity, Diagnostic, Engine, ExprKind, Grammar, Lexing, ModeMove, Name, NativeRole, Rule,
    Token, TokenBody,
};

use expr::{Place, quoted};
use names::Names;

const WIDTH: usize = 100;

/// Prints a grammar as Aether that accepts the same language, with its comments.
///
/// Names are respelled as Aether needs them, so nodes may be named differently. Aether does not
/// settle conflicts as yacc does: where precedence or yacc's defaults decided something, the
/// result has a conflict and will not compile.
///
/// # Errors
///
/// If the grammar has tokens that Aether cannot describe.
#[allow(clippy::result_large_err)]
pub fn to_aether(grammar: &Grammar) -> Result<String, Diagnostic> {
    let branches = grammar.rules.iter().flat_map(Rule::branches);
    for part in branches.flat_map(|branch| branch.body.descendants()) {
        if matches!(&part.kind, ExprKind::Native(native) if native.role != NativeRole::Written) {
            let message = "Aether has neither pest's stack nor Peggy's predicates";
            return Err(*crate::errors::unsupported(
                part.span,
                message,
                "keep the grammar as it is",
            ));
        }
    }
    if grammar.antlr.is_some() {
        let message = "Aether matches tokens and picks trees by other rules than ANTLR";
        let help = "keep the grammar as it is: every other command takes it";
        return Err(*crate::errors::unsupported(grammar.root.span, message, help));
    }
    let tokens = tokens::sayable_tokens(grammar).map_err(|error| *error)?;
    let mut printer = Printer { names: Names::new(grammar, &tokens), out: String::new() };
    printer.pragmas(grammar);
    for rule in &grammar.rules {
        if !printer.names.classes.contains_key(&rule.name.text) {
            printer.rule(rule);
        }
    }
    printer.blank_line();
    for token in tokens.iter().filter(|it| it.mode.is_none() && it.body != TokenBody::External) {
        printer.token(token, "");
    }
    for table in &grammar.keywords {
        printer.blank_line();
        printer.line(&format!("@keywords {} {{", printer.names.token(&table.token.text)));
        for (key, token) in &table.entries {
            let token = printer.names.token(&token.text);
            printer.line(&format!("  {} -> {token},", printer.names.literal(key)));
        }
        printer.line("}");
    }
    for mode in &grammar.modes {
        let listed = mode.tokens.iter().chain(&mode.modes).map(|name| name.text.as_str());
        let listed = listed.collect::<Vec<_>>().join(", ");
        let listed = if listed.is_empty() { listed } else { format!(" ({listed})") };
        printer.blank_line();
        printer.line(&format!("@mode {}{listed} {{", mode.name.text));
        for token in tokens.iter().filter(|token| token.mode.as_ref() == Some(&mode.name.text)) {
            printer.token(token, "  ");
        }
        printer.line("}");
    }
    Ok(format!("{}\n", printer.out.trim_end()))
}

struct Printer {
    names: Names,
    out: String,
}

impl Printer {
    fn line(&mut self, line: &str) {
        self.out.push_str(line.trim_end());
        self.out.push('\n');
    }

    fn blank_line(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }

    fn comment(&mut self, docs: &str, margin: &str) {
        if !docs.is_empty() {
            self.blank_line();
        }
        for line in docs.lines() {
            self.line(&format!("{margin}; {}", line.replace(char::is_control, " ")));
        }
    }

    fn token_list(&self, names: &[Name]) -> String {
        names.iter().map(|name| self.names.token(&name.text)).collect::<Vec<_>>().join(", ")
    }

    fn pragmas(&mut self, grammar: &Grammar) {
        self.comment(&grammar.docs, "");
        self.blank_line();
        self.line(&format!("@grammar {}", quoted(&grammar.name, '"')));
        self.line(&format!("@root {}", self.names.rule(&grammar.root.text)));
        match grammar.engine.unwrap_or(Engine::Glr) {
            Engine::Peg => {}
            // Aether's `glr` would keep the readings that precedence removes, and say nothing.
            Engine::Glr if grammar.yacc.as_ref().is_some_and(|yacc| !yacc.levels.is_empty()) => {
                self.line("@engine lr");
            }
            engine => self.line(&format!("@engine {}", engine.name())),
        }
        if self.names.case_insensitive {
            self.line("@case_insensitive");
        }
        match &grammar.lexing {
            Lexing::Scannerless => self.line("@scannerless"),
            Lexing::Tokens { skip, start } => {
                match &skip[..] {
                    [] => self.line("@noskip"),
                    _ => self.line(&format!("@skip {}", self.token_list(skip))),
                }
                if let Some(mode) = start {
                    self.line(&format!("@start {}", mode.text));
                }
            }
        }
        self.blank_line();
    }

    fn rule(&mut self, rule: &Rule) {
        let mut alternatives = Vec::new();
        for level in &rule.levels {
            for (index, branch) in level.branches.iter().enumerate() {
                let mut words = self.names.items(&branch.body);
                if let Some(mark) = level.mark.filter(|_| index == 0) {
                    let mark = match mark {
                        Associativity::Left => "@left",
                        Associativity::Right => "@right",
                        Associativity::None => "@nonassoc",
                    };
                    words.insert(0, mark.to_owned());
                }
                words.extend(branch.name.as_ref().map(|name| format!("-> {}", name.text)));
                alternatives.push((if index == 0 { '>' } else { '|' }, words));
            }
        }
        self.comment(&rule.docs, "");
        let head = self.names.rule(&rule.name.text).to_owned();
        self.definition(&head, &alternatives, rule.has_levels());
    }

    fn token(&mut self, token: &Token, margin: &str) {
        let TokenBody::Pattern(body) = &token.body else { return };
        let alternatives = crate::exprs::alternatives_of(body.clone());
        let mut alternatives: Vec<_> =
            alternatives.iter().map(|body| ('|', self.names.items(body))).collect();
        let moves = token.moves.iter().map(|step| match step {
            ModeMove::Push(mode) => format!("@push({})", mode.text),
            ModeMove::Pop => "@pop".to_owned(),
        });
        let refine = token.refine.iter().map(|refine| {
            let kinds = refine.kinds.iter().map(|kind| self.names.token(&kind.text));
            expr::callback("@refine", &refine.key, kinds)
        });
        let error = token.error.iter().map(|message| format!("@error({})", quoted(message, '"')));
        if let Some((_, last)) = alternatives.last_mut() {
            last.extend(refine.chain(moves).chain(error));
        }
        self.comment(&token.docs, margin);
        let head = format!("{margin}{}", self.names.token(&token.name.text));
        self.definition(&head, &alternatives, false);
    }

    /// Lays out a definition: on one line if it fits, and else with its bars under the `=`.
    fn definition(&mut self, head: &str, alternatives: &[(char, Vec<String>)], has_levels: bool) {
        let width = |words: &[String]| words.iter().map(|it| it.chars().count() + 1).sum::<usize>();
        let total: usize = alternatives.iter().map(|(_, words)| width(words) + 2).sum();
        let fits = head.len() + total < WIDTH && !has_levels;
        let all_short = !has_levels && alternatives.iter().all(|(_, words)| words.len() == 1);
        let margin = " ".repeat(head.len().min(WIDTH / 4) + 2);
        let mut line = format!("{head} :=");
        for (index, (bar, words)) in alternatives.iter().enumerate() {
            if index > 0 {
                if !(fits || all_short && line.chars().count() + width(words) + 2 <= WIDTH) {
                    self.line(&std::mem::replace(&mut line, margin[1..].to_owned()));
                }
                line.extend([' ', *bar]);
            }
            for (index, word) in words.iter().enumerate() {
                if index > 0 && line.chars().count() + word.chars().count() >= WIDTH {
                    self.line(&std::mem::replace(&mut line, format!("{margin} ")));
                }
                line.push(' ');
                line.push_str(word);
            }
        }
        self.line(&line);
    }
}

impl Names {
    /// The items of an alternative, between which a line may break.
    fn items(&self, body: &ichor_ir::Expr) -> Vec<String> {
        match &body.kind {
            ichor_ir::ExprKind::Sequence(items) if !items.is_empty() => {
                items.iter().flat_map(|item| self.items(item)).collect()
            }
            _ => vec![self.expr(body, Place::Item)],
        }
    }
}
