//! The constants for a grammar's kinds of node.

use super::names::Case;
use crate::backend::rust::comment;
use ichor_runtime::internal::plan::{KindClass, KindInfo, Schema};
use proc_macro2::Literal;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::HashMap;

/// The module `kinds`. Its names are those of the views, in capitals.
pub(super) fn module(schema: &Schema) -> TokenStream {
    let is_named = |kind: &KindInfo| {
        matches!(kind.class, KindClass::Rule | KindClass::Token) && kind.name != "_"
    };
    let kinds: Vec<_> =
        schema.kinds.iter().enumerate().filter(|(_, kind)| is_named(kind)).collect();
    let mut uses = HashMap::<_, usize>::new();
    kinds.iter().for_each(|(_, kind)| *uses.entry(&kind.name).or_default() += 1);
    let names = kinds.iter().map(|(_, kind)| match &schema.names[kind.capture.index()] {
        _ if kind.class == KindClass::Token => format!("{} token", kind.name),
        rule if uses[&kind.name] > 1 && *rule != kind.name => format!("{rule} {}", kind.name),
        _ => kind.name.to_string(),
    });
    let constants =
        Case::Method.distinct(names, &[]).into_iter().zip(&kinds).map(|(name, (index, kind))| {
            // In capitals, a keyword needs no `_` after it.
            let name = format_ident!("{}", name.to_string().trim_end_matches('_').to_uppercase());
            let index = Literal::usize_unsuffixed(*index);
            let summary = comment(&format!("`{}`.", kind.name));
            quote!(#summary pub const #name: KindId = KindId(#index);)
        });
    quote! {
        /// What `Node::kind` gives for each rule, `->` alternative and named token.
        #[allow( unused_imports, unreachable_pub)]
        pub mod kinds {
            use ::ichor_runtime::KindId;

            #(#constants)*
        }
    }
}
