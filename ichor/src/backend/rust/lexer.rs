//! Writes the loop around the lexer's modes.

use super::Constant;
use super::symbols::Symbols;
use crate::fast::FastPlan;
use crate::front::model::Model;
use ichor_runtime::internal::plan::ModeId;
use proc_macro2::TokenStream;
use quote::quote;

/// The method `FastPath::lex`, over what [`items`] writes.
pub(super) fn method() -> TokenStream {
    quote! {
        fn lex(&self, m: &mut Machine<'_>, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
            if keeps_trivia { m.fill(batch, is_error, next_token::<true>) } else { m.fill(batch, is_error, next_token::<false>) }
        }
    }
}

/// `next_token`, and the two ways in which a parser calls it.
pub(super) fn items(model: &Model, fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let (mut tables, mut modes) = (TokenStream::new(), Vec::new());
    for (id, mode) in (0..).map(ModeId).zip(&fast.lexing.modes) {
        let (quick, table) = (symbols.quick(id), mode.quick.constant());
        tables.extend(quote!(static #quick: QuickTokens = #table;));
        let (blanks, lex) = (symbols.run(&mode.blanks), symbols.procedure(fast, mode.procedure));
        modes.push(quote! {
            start = if TRIVIA { m.token_end() } else { m.skip_blanks(m.token_end(), &#blanks) };
            if !m.quick_token(start, &#quick) {
                let outcome = #lex(m, start);
                m.set_token(start, outcome);
            }
        });
    }
    let numbers = (0..modes.len()).map(|mode| mode.constant());
    let lex = match &modes[..] {
        [only] => only.clone(),
        _ => quote!(match m.context.mode.0 { #(#numbers => { #modes })* _ => unreachable!() }),
    };
    let infos = &model.lexicon.vocabulary.kinds;
    let mut is_one_where = |holds: &dyn Fn(usize) -> bool| {
        let kinds: Vec<_> =
            (0..infos.len()).filter(|&kind| holds(kind)).map(|kind| symbols.token(kind)).collect();
        if kinds.is_empty() { quote!(false) } else { quote!(matches!(kind, #(#kinds)|*)) }
    };
    let is_trivia = is_one_where(&|kind| infos[kind].trivia);
    let is_error = is_one_where(&|kind| infos[kind].error.is_some());
    let applies = is_one_where(&|kind| fast.lexing.applies[kind]);
    let apply = fast
        .lexing
        .applies
        .contains(&true)
        .then(|| quote!(let kind = m.kind(); if #applies { m.apply_token(start); }));
    let marks_trivia =
        infos.iter().zip(&fast.lexing.applies).any(|(info, &applies)| info.trivia && applies);
    let clear = marks_trivia.then(|| quote!(m.context.trivia = 0;));
    let keep = fast.lexing.keeps_previous.then(|| quote!(m.keep_as_previous(start);));
    quote! {
        /// Lexes on from the current token to the next, which is trivia only if `TRIVIA`, and gives its start.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn next_token<const TRIVIA: bool>(m: &mut Machine<'_>) -> usize {
            #clear
            loop {
                let start;
                #lex
                #apply
                let kind = m.kind();
                if TRIVIA || !#is_trivia {
                    #keep
                    return start;
                }
            }
        }

        /// Takes the current token, and gives the start of the next.
        #[inline(never)]
        fn advance(m: &mut Machine<'_>) -> usize {
            m.take_token();
            if m.has_given_tokens() { m.next_given_token() } else { next_token::<false>(m) }
        }

        /// Lexes a token without taking the one before it, and gives its start.
        #[inline(never)]
        fn first_token(m: &mut Machine<'_>) -> usize {
            let last_end = m.last_end();
            let start = advance(m);
            m.end_token(last_end);
            start
        }

        #[inline]
        fn is_error(kind: u16) -> bool {
            #is_error
        }

        /// The token after the one that was taken last.
        #[inline(always)]
        fn read_token(m: &mut Machine<'_>) -> Token {
            let start = if m.has_given_tokens() { m.next_given_token() } else { next_token::<false>(m) };
            m.token(start)
        }

        #tables
    }
}
