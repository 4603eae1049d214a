//! Writes the trait `TypedActions`, and the adapter that makes it plain `Actions`.

use super::design::{Design, Form, Handler, ViewId};
use super::types::pattern;
use crate::backend::rust::comment;
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn items(design: &Design) -> TokenStream {
    let outcome = outcome();
    let handlers = (0..design.views.len()).map(|id| handler(design, id));
    let arms = (design.views.iter().zip(&design.methods))
        .filter(|(view, _)| {
            view.handler != Handler::None && !view.is_alternative && !view.kinds.is_empty()
        })
        .map(|(view, method)| {
            let kinds = pattern(&view.kinds);
            quote!(#kinds => rt::dispatch(self.0, node, T::#method),)
        });
    quote! {
        /// Actions with a handler for each rule and token, which takes its view.
        ///
        /// [`Self::typed`] makes them plain `Actions`, for `run` on either backend.
        pub trait TypedActions<'s>: Sized {
            /// What a node evaluates to.
            type Value;
            /// What a handler fails with.
            type Error;
            /// As in plain `Actions`.
            const MAX_STACK: usize = <Defaults as Actions<'static>>::MAX_STACK;

            /// These actions, as plain `Actions`.
            #[inline]
            fn typed(&mut self) -> Typed<'_, Self> {
                Typed(self)
            }

            #(#handlers)*

            /// The code for the grammar's `@native` and `@refine`, which may borrow these actions.
            #[inline]
            fn callbacks(&self) -> Callbacks<'_> {
                Callbacks::new()
            }

            /// Runs once on the value of each root.
            #[inline]
            fn finalize(&mut self, value: Self::Value) -> #outcome {
                Ok(value)
            }

            /// The value of a node that stands for its text. The default is an error.
            fn text_value(&mut self, node: Node<'_, 's>) -> #outcome {
                Err(ActionError::no_text_value(node))
            }

            /// The value of a node that stands for all its captures. The default is an error.
            fn generic_value(&mut self, node: Node<'_, 's>) -> #outcome {
                Err(ActionError::no_generic_value(node))
            }
        }

        /// [`TypedActions`] as plain `Actions`.
        #[derive(Debug)]
        pub struct Typed<'a, T>(pub(super) &'a mut T);

        impl<'s, T: TypedActions<'s>> Actions<'s> for Typed<'_, T> {
            type Value = T::Value;
            type Error = T::Error;
            const MAX_STACK: usize = T::MAX_STACK;

            #[inline]
            fn rule(&mut self, node: Node<'_, 's>) -> #outcome {
                match rt::checked_kind(node, views::GRAMMAR)? {
                    #(#arms)*
                    _ => node.eval_default(self),
                }
            }

            #[inline]
            fn token(&mut self, node: Node<'_, 's>) -> #outcome {
                self.rule(node)
            }

            #[inline]
            fn callbacks(&self) -> Callbacks<'_> {
                self.0.callbacks()
            }

            #[inline]
            fn finalize(&mut self, value: Self::Value) -> #outcome {
                self.0.finalize(value)
            }

            fn text_value(&mut self, node: Node<'_, 's>) -> #outcome {
                self.0.text_value(node)
            }

            fn generic_value(&mut self, node: Node<'_, 's>) -> #outcome {
                self.0.generic_value(node)
            }
        }
    }
}

fn outcome() -> TokenStream {
    quote!(Result<Self::Value, ActionError<Self::Error>>)
}

fn handler(design: &Design, id: ViewId) -> TokenStream {
    let (view, name, method) = (&design.views[id], &design.types[id], &design.methods[id]);
    let (remark, body) = match view.handler {
        Handler::None => return TokenStream::new(),
        Handler::Provided => ("", Some(quote!(node.node().eval_default(&mut Typed(self))))),
        Handler::PassesOn => {
            let variants = view.members.iter().map(|member| {
                let (variant, open) =
                    (&member.identifier, member.is_nested.then(|| quote!(.get())));
                quote!(views::#name::#variant(capture) => capture #open.eval(self),)
            });
            let accessor = &view.members[0].identifier;
            match view.form {
                Form::Choice => ("", Some(quote!(match node { #(#variants)* }))),
                _ => ("", Some(quote!(node.#accessor().eval(self)))),
            }
        }
        Handler::Required => (" Passing its capture's value on would lose an operator.", None),
        Handler::Dispatch => {
            let arms = view.members.iter().map(|member| {
                let variant = &member.identifier;
                let value = match member.view.map(|view| &design.methods[view]) {
                    Some(method) => quote!(Self::#method(self, node)),
                    None => quote!(node.eval(&mut Typed(self))),
                };
                quote!(views::#name::#variant(node) => #value,)
            });
            (
                " The default calls the alternative's handler.",
                Some(quote!(match node { #(#arms)* })),
            )
        }
    };
    let (summary, outcome) = (comment(&format!("Evaluates {}.{remark}", view.subject)), outcome());
    let signature = quote!(fn #method(&mut self, node: views::#name<'_, 's>) -> #outcome);
    match body {
        Some(body) => quote!(#summary #[inline] #signature { #body }),
        None => quote!(#summary #signature;),
    }
}
