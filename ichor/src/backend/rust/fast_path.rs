//! Writes a fast plan as functions: one for each rule, each larger token and each lexer mode.

use super::Constant;
use super::steps::Writer;
use super::symbols::Symbols;
use crate::fast::{FastPlan, Input, Origin, ProcedureId};
use crate::front::model::Model;

use proc_macro2::TokenStream;
use quote::quote;

/// The functions, and `Fast`: the `FastPath` under `peg`. With a lexer, also `Lexer`: a `TokenSource`.
pub(super) fn items(model: &Model, fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let entry = (!fast.entries.is_empty()).then(|| entry(fast, symbols));
    let procedures: TokenStream =
        fast.used.iter().rev().map(|&id| procedure(model, fast, id, symbols)).collect();
    let lexer = (!fast.lexing.modes.is_empty()).then(|| super::lexer::items(model, fast, symbols));
    quote!(#entry #lexer #procedures)
}

fn entry(fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let (start, is_end) = match fast.input {
        Input::Bytes { trivia } => {
            let trivia = trivia.map(|trivia| symbols.procedure(fast, trivia));
            (
                trivia.map_or_else(|| quote!(m.origin()), |skip| quote!(#skip(m, m.origin())?)),
                quote!(m.byte(end).is_none()),
            )
        }
        Input::Tokens => (quote!(next_token::<false>(m)), quote!(m.kind() == TokenKind::END.0)),
    };
    let lex = (!fast.lexing.modes.is_empty()).then(super::lexer::method);
    let rules = fast.entries.iter().map(|entry| entry.0.0.constant());
    let calls = fast.entries.iter().map(|entry| symbols.call(fast, entry.1, None));
    quote! {
        struct Fast;

        impl FastPath for Fast {
            fn parse(&self, source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> bool {
                Machine::run_recursive(&PLAN, source, options, tree, |m| whole_input::<true>(m, rule))
            }

            fn recognize(&self, source: &str, rule: RuleId, options: &Options) -> bool {
                Machine::run_recursive(&PLAN, source, options, &mut TreeBuilder::default(), |m| whole_input::<false>(m, rule))
            }

            #lex
        }

        #[inline]
        fn whole_input<const BUILD: bool>(m: &mut Machine<'_>, rule: RuleId) -> Outcome {
            let at = #start;
            let end = match rule.0 {
                #(#rules => #calls?,)*
                _ => return Err(at),
            };
            if #is_end { Ok(end) } else { Err(end) }
        }
    }
}

fn procedure(
    model: &Model,
    fast: &FastPlan,
    id: ProcedureId,
    symbols: &mut Symbols,
) -> TokenStream {
    let procedure = fast.procedure(id);
    let name = symbols.procedure(fast, id);
    let docs = match procedure.origin {
        Origin::Rule(rule) => super::comment(&model.rule(rule).docs),
        _ => TokenStream::new(),
    };
    // Forced inlining would only slow a debug build down, and swell its frames.
    let inline =
        procedure.inlined.then(|| quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
    let inline = if procedure.checks_stack { Some(quote!(#[inline(never)])) } else { inline };
    let build = fast.is_rule(id).then(|| quote!(<const BUILD: bool>));
    let bound = procedure.takes_bound.then(|| quote!(, bound: u16));
    let check = procedure.checks_stack.then(|| quote!(m.check_stack(at)?;));
    let mut body = Writer::new(fast, symbols, id).step(&procedure.body);
    if let Some(slot) = procedure.slot {
        let (slot, bound) =
            (slot.constant(), if procedure.takes_bound { quote!(bound) } else { quote!(bound: 0) });
        body = quote! {
            let visit = Visit { slot: #slot, #bound, depth: m.depth(), start: at };
            if let Some(end) = m.reuse(visit) {
                return Ok(end);
            }
            let (first, outer) = (m.mark(), m.enter());
            #body
            m.keep(visit, first, outer, at);
        };
    }
    quote! {
        #docs
        #inline
        fn #name #build(m: &mut Machine<'_>, mut at: usize #bound) -> Outcome {
            #check
            #body
            Ok(at)
        }
    }
}
