//! Writes a grammar's typed views and typed actions.
//!
//! `readings` finds what each kind of node can hold, `design` decides the types and their names, and
//! `types` and `actions` write them. Whatever views share is in `ichor_runtime::internal::view`, so that users
//! compile it once.

mod actions;
mod design;
mod kinds;
mod names;
mod readings;
mod types;

use crate::front::model::Model;
use proc_macro2::TokenStream;
use quote::quote;

/// The modules `kinds` and `views`, the trait `TypedActions` and its adapter `Typed`.
pub(crate) fn items(model: &Model) -> TokenStream {
    let design = design::Design::new(model);
    let (types, actions) = (types::items(&design), actions::items(&design));
    let fingerprint: TokenStream =
        format!("{:#018x}", model.schema.fingerprint).parse().expect("a number");
    let allow = quote! {
        #[allow(unused_imports, unreachable_pub, nonstandard_style, rustdoc::bare_urls)]
    };
    let kinds = kinds::module(&model.schema);
    quote! {
        #[allow(unused_imports)]
        pub use typed_actions::{Typed, TypedActions};

        #kinds

        /// A typed view of each kind of node. `Tree::view` gives that of the root.
        #allow
        pub mod views {
            use ::core::option;
            use ::ichor_runtime::internal::view as rt;

            pub(super) const GRAMMAR: u64 = #fingerprint;

            #types
        }

        #allow
        mod typed_actions {
            use super::views;
            use ::ichor_runtime::{ActionError, Actions, Callbacks, Defaults, Node, internal::view as rt};

            #actions
        }
    }
}
