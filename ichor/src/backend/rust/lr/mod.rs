//! Writes the fast path of `lr` and `glr`: as code if the automaton is small, else as a call of the
//! runtime's driver, which is then compiled together with this grammar's tables and lexer.

mod direct;
mod paths;

use super::Constant;
use super::symbols::Symbols;
use ichor_runtime::internal::lr::Tables;
use proc_macro2::TokenStream;
use quote::quote;

/// `Fast`, and the functions that it calls.
pub(super) fn items(tables: &Tables, symbols: &mut Symbols) -> TokenStream {
    let tokens = if tables.ranges.is_empty() {
        quote!(Lexer(Machine::new(&PLAN, source, options)))
    } else {
        quote!(Characters::new(tables(), source))
    };
    let lex = tables.ranges.is_empty().then(super::lexer::method);
    let (drive, call) = match direct::drive(tables, symbols) {
        Some((drive, states)) => {
            let (root, states) = (tables.starts[0].0.constant(), states.constant());
            let call = quote! {
                if rule != #root {
                    return None;
                }
                drive(#tokens, Stack::<BUILD>::new(source, options, #states, tree)?)
            };
            (Some(drive), call)
        }
        None => (
            None,
            quote!(run(tables(), #tokens, rule, Stack::<BUILD>::new(source, options, 1, tree)?)),
        ),
    };
    quote! {
        struct Fast;

        impl FastPath for Fast {
            fn parse(&self, source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> bool {
                whole_input::<true>(source, rule, options, tree).is_some()
            }

            fn recognize(&self, source: &str, rule: RuleId, options: &Options) -> bool {
                whole_input::<false>(source, rule, options, &mut TreeBuilder::default()).is_some()
            }

            #lex
        }

        #[inline]
        fn whole_input<const BUILD: bool>(source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> Option<()> {
            #call
        }

        #[inline(always)]
        fn tables() -> &'static Tables {
            match &PLAN.engine {
                Engine::Lr(tables) => tables,
                _ => unreachable!(),
            }
        }

        #drive
    }
}
