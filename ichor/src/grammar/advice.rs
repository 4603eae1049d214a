//! What a grammar's author could change, so that an input which fails would parse.

use super::{Grammar, with_stack};
use crate::front::analysis::{self, Measure, Smallest};
use crate::front::model::{Expr, ExprKind, Matcher, Model};
use crate::tables::{Compiled, Optimise};
use ichor_ir::{Count, Engine, Lexing, SharedSort, Style};
use ichor_runtime::internal::error::{Cause, cause};
use ichor_runtime::internal::plan::KindClass;
use ichor_runtime::{ErrorKind, SyntaxError, visible};
use std::cmp::Reverse;

/// Past these, advice on order is not worth compiling a variant of the grammar and running it.
const MOST_RULES_FOR_TRIALS: usize = 100;
const MOST_BYTES_FOR_TRIALS: usize = 1 << 14;

impl Grammar {
    /// A change to the grammar that may cure `error`, which its parser gave for `source`.
    ///
    /// The error itself speaks to whoever wrote the input. This is for whoever wrote the grammar.
    ///
    /// ```
    /// let grammar = ichor::Grammar::from_text(r#"
    ///     @grammar "copy" @root copy
    ///     NAME := [a-z]+
    ///     copy := NAME "to" NAME
    /// "#)?;
    /// let error = grammar.compile()?.parse("from to to").unwrap_err();
    /// assert!(grammar.advice(&error, "from to to").unwrap().contains("write `'to'`"));
    /// # Ok::<(), ichor::Error>(())
    /// ```
    pub fn advice(&self, error: &SyntaxError, source: &str) -> Option<String> {
        let schema = &self.compiled().ok()?.plan.schema;
        let is_aether = self.ir.style == Style::Aether;
        Some(match cause(error) {
            Some(Cause::LastLineBreak) | None
                if self.takes_other_line_break(error, source, ["\r\n", "\n"]) =>
            {
                "this line ends in CRLF, and the grammar takes only LF here: \
                 let it take both, or save the input with LF"
                    .into()
            }
            Some(Cause::LastLineBreak) | None
                if self.takes_other_line_break(error, source, ["\n", "\r\n"]) =>
            {
                "this line ends in LF, and the grammar takes only CRLF here: \
                 save the input with CRLF, or let the grammar take both"
                    .into()
            }
            Some(Cause::LastLineBreak) => {
                "`echo` and most editors add one: use `printf %s`, or let the root end with one"
                    .into()
            }
            Some(Cause::Blank) if is_aether => {
                let Lexing::Tokens { skip, .. } = &self.ir.lexing else { return None };
                let skip: Vec<_> = skip.iter().map(|name| name.text.as_str()).collect();
                let has_own = self.ir.tokens.iter().any(|token| token.name.text == "SPACE");
                (!has_own && !skip.contains(&"SPACE")).then_some(())?;
                let skip = skip.join(", ");
                format!("`@skip` skips only what it lists; for blanks, write `@skip SPACE, {skip}`")
            }
            Some(Cause::Reserved(leaf)) if is_aether => {
                let leaf = schema.kinds.get(leaf.index())?;
                let word =
                    leaf.fixed_text.as_ref().filter(|_| leaf.class == KindClass::Anonymous)?;
                format!(
                    "a word in double quotes is reserved; to let it be a name too, write `'{}'` in the rules",
                    visible(word)
                )
            }
            Some(Cause::OtherToken(leaf)) => {
                let leaf = schema.kinds.get(leaf.index()).filter(|it| it.fixed_text.is_none())?;
                let or_ask = match is_aether {
                    true => "; or mark it or the expected token `@contextual`",
                    false => "",
                };
                format!(
                    "the lexer does not ask what the rules expect: keep `{}` from matching here, \
                     or let the rule take it{or_ask}",
                    visible(&leaf.name)
                )
            }
            Some(Cause::Chained) if is_aether => {
                "this chains operators of a `@nonassoc` level; `@left` or `@right` would allow it"
                    .into()
            }
            _ => return self.bytes_in_abnf(error, source),
        })
    }

    /// Advice for an `error` that comes only of `peg` keeping to the first alternative that matches.
    ///
    /// It tries other readings of the grammar on the lines up to the error, which costs as much as
    /// loading it twice. So there is none for an error past 16 KiB, or in a grammar of over 100 rules.
    pub fn advice_on_order(&self, error: &SyntaxError, source: &str) -> Option<String> {
        let model = &self.compiled().ok()?.model;
        let is_context_free =
            matches!(model.style, Style::Abnf | Style::Bnf | Style::Ebnf | Style::EbnfW3c);
        let is_peg =
            (is_context_free || model.style == Style::Aether) && model.engine == Some(Engine::Peg);
        let is_small = model.rules.len() <= MOST_RULES_FOR_TRIALS;
        (is_peg && is_small && error.kind() == ErrorKind::Unexpected).then_some(())?;
        let near = &source[..source.floor_char_boundary(MOST_BYTES_FOR_TRIALS)];
        let at = error.span().start as usize;
        let lines = match near.get(at..)?.find('\n') {
            Some(length) => &near[..=at + length],
            None => Some(near).filter(|near| near.len() == source.len())?,
        };
        let is_cut = !source[lines.len()..].trim_start().is_empty();
        // Without the text after it, the line may fit the grammar as it is.
        (at < lines.trim_end().len() || !is_cut).then_some(())?;
        let takes_the_line = |change: fn(&mut Model)| {
            let parser = with_stack(&self.limits, || {
                let (mut model, mut problems) = (model.clone(), Vec::new());
                change(&mut model);
                analysis::check(&model, &self.limits, &mut problems);
                (!super::has_errors(&problems)).then_some(())?;
                Some(Compiled::new(model, &self.limits, Optimise::Yes, &mut problems)?.parser())
            });
            parser.is_some_and(|parser| match parser.recognize(lines) {
                Ok(()) => true,
                Err(it) => is_cut && it.kind() == ErrorKind::Unexpected && it.span().is_empty(),
            })
        };
        let glr_takes_it = || takes_the_line(|model| model.engine = Some(Engine::Glr));
        let remedy = if is_context_free {
            glr_takes_it().then_some(
                ", and a repetition takes all it can. This notation means neither: \
                 leave the engine unchosen",
            )?
        } else if takes_the_line(put_longer_first) {
            ": put the longer alternative first"
        } else if glr_takes_it() {
            ", and a repetition takes all it can, even if the rest then fails: \
             add a look-ahead, or use `@engine glr`"
        } else {
            return None;
        };
        Some(format!("`peg` keeps the first alternative that matches{remedy}"))
    }

    /// Whether `error` is at the line break `found`, and the parse gets past it once that is `other`.
    fn takes_other_line_break(
        &self,
        error: &SyntaxError,
        source: &str,
        [found, other]: [&str; 2],
    ) -> bool {
        let at = error.span().start as usize;
        let Some((before, rest)) = source.split_at_checked(at) else { return false };
        let is_tried = rest.starts_with(found) && at <= MOST_BYTES_FOR_TRIALS;
        let Some(parser) = is_tried.then(|| self.compile().ok()).flatten() else { return false };
        let line = format!("{before}{other}");
        match parser.recognize(&line) {
            Ok(()) => true,
            Err(it) => it.kind() == ErrorKind::Unexpected && it.span().start as usize == line.len(),
        }
    }

    /// A grammar that names values past ASCII, and none past 255, was written for bytes.
    fn bytes_in_abnf(&self, error: &SyntaxError, source: &str) -> Option<String> {
        let (before, rest) = source.split_at_checked(error.span().start as usize)?;
        // A character such as `Ä` passes for the first byte of another, so the error comes after it.
        let mut near = before.chars().next_back().into_iter().chain(rest.chars().next());
        if self.ir.style != Style::Abnf || self.ir.bytes.is_some() || near.all(|it| it.is_ascii()) {
            return None;
        }
        let highest = |expr: &ichor_ir::Expr| match &expr.kind {
            ichor_ir::ExprKind::Class(set) => set.ranges().last().map(|range| range.1),
            ichor_ir::ExprKind::Literal(literal) => literal.text.chars().max(),
            _ => None,
        };
        let branches = self.ir.rules.iter().flat_map(|rule| rule.branches());
        let highest = branches.flat_map(|it| it.body.descendants()).filter_map(highest).max()?;
        matches!(highest, '\u{80}'..='\u{ff}').then(|| {
            "values such as `%x80-FF` match code points, and not the bytes of UTF-8: \
             pass `--bytes`, or write `%x80-10FFFF` for all that is outside ASCII"
                .into()
        })
    }
}

/// Orders every choice by the fewest tokens that each alternative takes, the most first.
fn put_longer_first(model: &mut Model) {
    fn length(expr: &Expr, smallest: &Smallest) -> u64 {
        let parts = expr.children().iter().map(|part| length(part, smallest));
        match expr.kind {
            ExprKind::Call(rule, _) => smallest.rules[rule.index()].unwrap_or_default(),
            ExprKind::Terminal(ref terminal) => match terminal.matcher {
                Matcher::Text(pattern) => smallest.patterns[pattern.index()].unwrap_or_default(),
                _ => 1,
            },
            ExprKind::Choice(_) => parts.min().unwrap_or_default(),
            ExprKind::And(_) | ExprKind::Not(_) | ExprKind::Repeat(_, Count { min: 0, .. }) => 0,
            _ => parts.fold(0, u64::saturating_add),
        }
    }
    let smallest = Smallest::new(model, Measure::Input);
    for rule in &mut model.rules {
        rule.branches.shared_sort_by_key(|branch| {
            let operand = u64::from(branch.right.is_some());
            (branch.level, Reverse(length(&branch.body, &smallest).saturating_add(operand)))
        });
        let mut pending: Vec<_> = rule.branches.iter_mut().map(|branch| &mut branch.body).collect();
        while let Some(expr) = pending.pop() {
            if let ExprKind::Choice(items) = &mut expr.kind {
                items.shared_sort_by_key(|item| Reverse(length(item, &smallest)));
            }
            pending.extend(expr.children_mut());
        }
    }
}
