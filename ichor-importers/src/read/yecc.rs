//! The grammar files of Erlang's yecc.

use std::collections::HashMap;

use ichor_ir::{
    Expr, ExprKind, Name, SharedSort, Span, Token, TokenBody, YaccAssociativity, YaccLevel,
    YaccSettings,
};
use indexmap::IndexMap;

use super::Input;
use super::erlang::{self, Term};
use crate::cursor::Cursor;
use crate::document::Document;
use crate::errors::syntax_error;
use crate::rule_graph::bodies_mut;
use crate::{Fallible, exprs};

#[derive(Default)]
struct Reader {
    terminals: IndexMap<String, Span>,
    settings: YaccSettings,
}

pub fn read(input: Input) -> Fallible<Document> {
    input.read(erlang::comment, |cursor, document| {
        let mut reader = Reader::default();
        while !cursor.is_done() && !erlang::starts_code(cursor) {
            let start = cursor.at();
            let form = erlang::form(cursor)?;
            match &form[..] {
                [head, (Term::Arrow, arrow), rest @ ..] => {
                    rule(cursor, document, symbol(head)?, *arrow, rest)?;
                }
                [(Term::Variable(keyword), _), rest @ ..] => {
                    reader.declaration(document, keyword, rest, cursor.since(start))?;
                }
                _ => return Err(unknown_form(cursor.since(start))),
            }
        }
        if !cursor.is_done() {
            document.first_code.get_or_insert(cursor.here());
        }
        reader.finish(document);
        Ok(())
    })
}

fn unknown_form(span: Span) -> Box<ichor_ir::Diagnostic> {
    let help = "write `name -> symbols : code.`, or a declaration such as `Terminals a b.`";
    syntax_error(span, "this is neither a rule nor a declaration of yecc", help)
}

fn symbol((term, span): &(Term, Span)) -> Fallible<Name> {
    let text = match term {
        Term::Atom(text) | Term::Variable(text) => text.clone(),
        Term::Integer(number) => number.to_string(),
        _ => {
            let help = "put punctuation in single quotes, and end each form with a full stop";
            return Err(syntax_error(*span, "expected a symbol", help));
        }
    };
    Ok(Name { text, span: *span })
}

/// All symbols are calls until the terminals are known.
fn call(term: &(Term, Span)) -> Fallible<Expr> {
    symbol(term).map(|name| ExprKind::Rule(name.text).at(name.span))
}

fn rule(
    cursor: &Cursor,
    document: &mut Document,
    head: Name,
    arrow: Span,
    rest: &[(Term, Span)],
) -> Fallible<()> {
    let colon = rest.iter().position(|(term, _)| *term == Term::Mark(':'));
    let (symbols, code) = rest.split_at(colon.unwrap_or(rest.len()));
    document.first_code = document.first_code.or(code.get(1).map(|&(_, span)| span));
    let span = symbols.first().zip(symbols.last()).map_or(arrow, |(one, last)| one.1.to(last.1));
    let symbols = symbols.iter().filter(|(term, _)| *term != Term::Atom("$empty".to_owned()));
    let items: Vec<Expr> = symbols.map(call).collect::<Fallible<_>>()?;
    document.define(head, exprs::sequence(items, span), cursor);
    Ok(())
}

impl Reader {
    fn declaration(
        &mut self,
        document: &mut Document,
        keyword: &str,
        rest: &[(Term, Span)],
        span: Span,
    ) -> Fallible<()> {
        match (keyword, rest) {
            ("Terminals", _) => {
                for term in rest {
                    let name = symbol(term)?;
                    self.terminals.insert(name.text, name.span);
                }
            }
            ("Rootsymbol", [root]) => document.root = Some(symbol(root)?),
            ("Expect", [(Term::Integer(count), _)]) => {
                self.settings.expected_shift_reduce = Some((*count, span));
            }
            ("Left" | "Right" | "Nonassoc" | "Unary", [(Term::Integer(rank), _), symbols @ ..]) => {
                let associativity = match keyword {
                    "Left" => YaccAssociativity::Left,
                    "Right" => YaccAssociativity::Right,
                    "Nonassoc" => YaccAssociativity::None,
                    _ => YaccAssociativity::Unsettled,
                };
                let tokens = symbols.iter().map(call).collect::<Fallible<_>>()?;
                self.settings.levels.push(YaccLevel { associativity, rank: *rank, tokens });
            }
            ("Endsymbol", [end]) => document.end_symbol = Some(symbol(end)?),
            ("Nonterminals", _) => rest.iter().try_for_each(|term| symbol(term).map(drop))?,
            ("Header" | "States", _) => {}
            _ => return Err(unknown_form(span)),
        }
        Ok(())
    }

    fn finish(mut self, document: &mut Document) {
        let mut mark_terminal = |expr: &mut Expr| {
            if let ExprKind::Rule(name) = &expr.kind
                && self.terminals.contains_key(name)
            {
                expr.kind = ExprKind::Token(name.clone());
            }
        };
        let levels = &mut self.settings.levels;
        levels.shared_sort_by_key(|level| level.rank);
        let mut level_of = HashMap::new();
        for (index, level) in levels.iter_mut().enumerate() {
            let names = level.tokens.iter().flat_map(exprs::calls);
            level_of.extend(names.map(|name| (name.to_owned(), index)));
            level.tokens.iter_mut().for_each(&mut mark_terminal);
        }
        for rule in document.definitions.iter_mut().map(|definition| &mut definition.rule) {
            // The rule's own precedence counts first, and else that of its last symbol with one.
            let branch = &mut rule.levels[0].branches[0];
            let symbols = exprs::calls(&branch.body).chain([rule.name.text.as_str()]);
            branch.yacc_precedence = symbols.filter_map(|name| level_of.get(name)).last().copied();
            bodies_mut(rule).for_each(|body| exprs::edit_upwards(body, &mut mark_terminal));
        }
        let names = self.terminals.into_iter().map(|(text, span)| Name { text, span });
        document.tokens = names.map(|name| Token::new(name, TokenBody::External)).collect();
        document.yacc = Some(self.settings);
    }
}
