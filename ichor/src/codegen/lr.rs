//! Writes the fast path of `lr` and `glr`.

use proc_macro2::TokenStream;
use quote::quote;

/// `Fast`: the runtime's driver, compiled together with this grammar's tables and lexer.
pub(super) fn items(scannerless: bool) -> TokenStream {
    let tokens = if scannerless {
        quote!(Characters::new(tables, source))
    } else {
        quote!(Lexer(Machine::new(&PLAN, source, options)))
    };
    quote! {
        struct Fast;

        impl FastPath for Fast {
            fn parse(&self, source: &str, rule: RuleId, options: &Options, tree: &mut TreeBuilder) -> bool {
                let Engine::Lr(tables) = &PLAN.engine else { return false };
                run::<true>(tables, #tokens, rule, options, tree)
            }

            fn recognize(&self, source: &str, rule: RuleId, options: &Options) -> bool {
                let Engine::Lr(tables) = &PLAN.engine else { return false };
                run::<false>(tables, #tokens, rule, options, &mut TreeBuilder::default())
            }
        }
    }
}
