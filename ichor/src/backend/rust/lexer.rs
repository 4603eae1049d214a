//! Writes the loop around the lexer's modes.

use super::Constant;
use super::symbols::Symbols;
use crate::fast::FastPlan;
use crate::front::model::Model;
use ichor_runtime::internal::plan::{ModeId, TokenInfo};
use proc_macro2::TokenStream;
use quote::quote;

/// The method `FastPath::lex`, over what [`items`] writes.
pub(super) fn method() -> TokenStream {
    quote! {
        fn lex(&self, m: &mut Machine<'_>, _: &Options, keeps_trivia: bool, batch: &mut [Token]) -> usize {
            if keeps_trivia { m.fill(batch, is_error, next_token::<true>) } else { m.fill(batch, is_error, next_token::<false>) }
        }
    }
}

/// `next_token`, `advance`, and `Lexer`: a `TokenSource`.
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
    let mut is_one_where = |holds: fn(&TokenInfo) -> bool| {
        let kinds =
            model.lexicon.vocabulary.kinds.iter().enumerate().filter(|(_, kind)| holds(kind));
        let kinds: Vec<_> = kinds.map(|(kind, _)| symbols.token(kind)).collect();
        if kinds.is_empty() { quote!(false) } else { quote!(matches!(kind, #(#kinds)|*)) }
    };
    let (is_trivia, is_error) =
        (is_one_where(|kind| kind.trivia), is_one_where(|kind| kind.error.is_some()));
    let (clear, apply) = fast
        .lexing
        .applies
        .then(|| (quote!(m.context.trivia = 0;), quote!(m.apply_token(&PLAN, start);)))
        .unzip();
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
                    return start;
                }
            }
        }

        /// Takes the current token.
        #[inline(never)]
        fn advance(m: &mut Machine<'_>) -> usize {
            m.end_token(m.token_end());
            next_token::<false>(m)
        }

        #[inline]
        fn is_error(kind: u16) -> bool {
            #is_error
        }

        struct Lexer<'s>(Machine<'s>);

        impl TokenSource for Lexer<'_> {
            #[inline(always)]
            fn next_token(&mut self) -> Token {
                let start = next_token::<false>(&mut self.0);
                self.0.token(start)
            }
        }

        #tables
    }
}
