//! Writes the structs and enums of the module `views`.
//!
//! A rule may be called `option` or `node`, so every other type is named through a module.

use super::design::{Design, Form, Handler, Member, NativeSide, View};
use crate::backend::rust::Constant;
use crate::backend::rust::comment;
use ichor_runtime::internal::plan::{KindId, Shape};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::HashSet;

pub(super) fn items(design: &Design) -> TokenStream {
    let names = &design.types;
    let types = design.views.iter().zip(names).map(|(view, name)| {
        let summary = comment(&format!("{}\n\nA view of {}.", view.comment, view.subject));
        let (definition, wrap, node) = match view.form {
            Form::Struct => structure(design, view, name),
            Form::Choice => choice(design, view, name),
            Form::Union => union(design, view, name),
        };
        quote! {
            #summary
            #[derive(Clone, Copy, Debug)]
            #definition

            impl<'t, 's> rt::View<'t, 's> for #name<'t, 's> {
                const GRAMMAR: option::Option<u64> = Some(GRAMMAR);
                #[inline]
                fn wrap(node: rt::Node<'t, 's>) -> option::Option<Self> {
                    #wrap
                }
                #[inline]
                fn node(self) -> rt::Node<'t, 's> {
                    #node
                }
            }
        }
    });
    let handlers =
        design.views.iter().zip(&design.methods).map(|(view, method)| match view.handler {
            // An alternative is evaluated through the handler of its rule.
            _ if view.is_alternative => quote!(typed),
            Handler::None => quote!(typed),
            _ => quote!(#method),
        });
    quote! {
        #(#types)*
        ::ichor_runtime::view_methods!(#(#names #handlers)*);
    }
}

/// The pattern that matches the indices of these kinds.
pub(super) fn pattern(kinds: &[KindId]) -> TokenStream {
    let indices = kinds.iter().map(|kind| kind.0.constant());
    quote!(#(#indices)|*)
}

/// A view's definition, and the bodies of its `wrap` and its `node`.
type Parts = (TokenStream, TokenStream, TokenStream);

fn structure(design: &Design, view: &View, name: &Ident) -> Parts {
    let accessors = view.members.iter().map(|member| {
        let is_only = view.members.len() == 1 && !design.has_callbacks;
        let capture = if is_only { quote!(rt::ONLY) } else { member.capture.0.constant() };
        let identifier = &member.identifier;
        let one = type_of(design, member);
        let (summary, result, find) = match member.shape {
            Shape::One => (
                format!("Its `{}`.", member.name),
                one,
                match member.native {
                    None => quote!(one),
                    Some(NativeSide::Before) => quote!(last),
                    Some(NativeSide::After) => quote!(first),
                },
            ),
            Shape::Optional => (
                format!("Its `{}`, if it has one.", member.name),
                quote!(option::Option<#one>),
                quote!(optional),
            ),
            Shape::List => (
                format!("Each `{}`, in source order.", member.name),
                quote!(rt::List<'t, 's, #one>),
                quote!(list),
            ),
        };
        let summary = comment(&summary);
        quote! {
            #summary
            #[inline]
            pub fn #identifier(self) -> #result {
                rt::#find(self.node, #capture)
            }
        }
    });
    let accessors =
        (!view.members.is_empty()).then(|| quote!(impl<'t, 's> #name<'t, 's> { #(#accessors)* }));
    let kinds = pattern(&view.kinds);
    (
        quote!(pub struct #name<'t, 's> { node: rt::Node<'t, 's> } #accessors),
        quote!(match rt::kind(node) { #kinds => Some(Self { node }), _ => None }),
        quote!(self.node),
    )
}

fn choice(design: &Design, view: &View, name: &Ident) -> Parts {
    let variants: Vec<_> = view.members.iter().map(|member| &member.identifier).collect();
    let captures = view.members.iter().map(|member| member.capture.0.constant());
    let kinds = pattern(&view.kinds);
    let wrap = quote! {
        let (capture, child) = rt::choice(node)?;
        match (rt::kind(node), capture) {
            #((#kinds, #captures) => Some(Self::#variants(rt::View::wrap(child)?)),)*
            _ => None,
        }
    };
    let node = quote!(match self { #(Self::#variants(capture) => rt::chooser(capture),)* });
    (enumeration(design, view, name), wrap, node)
}

fn union(design: &Design, view: &View, name: &Ident) -> Parts {
    // Through `-> _`, several variants may be able to hold one kind. The first gets it.
    let mut taken = HashSet::new();
    let is_open = view.passed.is_empty() && view.members.iter().any(|member| member.view.is_none());
    let arms = view.members.iter().filter_map(|member| {
        let held = member.view.map_or(view, |held| &design.views[held]);
        let kinds = held.kinds.iter().chain(&held.passed).copied();
        let kinds = match &kinds.filter(|&kind| taken.insert(kind)).collect::<Vec<_>>()[..] {
            _ if is_open && member.view.is_none() => quote!(_),
            [] => return None,
            kinds => pattern(kinds),
        };
        let variant = &member.identifier;
        Some(quote!(#kinds => Some(Self::#variant(rt::View::wrap(node)?)),))
    });
    let rest = (!is_open).then(|| quote!(_ => None,));
    let variants = view.members.iter().map(|member| &member.identifier);
    (
        enumeration(design, view, name),
        quote!(match rt::kind(node) { #(#arms)* #rest }),
        quote!(match self { #(Self::#variants(view) => rt::View::node(view),)* }),
    )
}

fn enumeration(design: &Design, view: &View, name: &Ident) -> TokenStream {
    let variants = view.members.iter().map(|member| {
        let (summary, variant) = (comment(&format!("`{}`.", member.name)), &member.identifier);
        let held = type_of(design, member);
        quote!(#summary #variant(#held))
    });
    quote!(pub enum #name<'t, 's> { #(#variants,)* })
}

fn type_of(design: &Design, member: &Member) -> TokenStream {
    match member.view.map(|view| &design.types[view]) {
        None => quote!(rt::Node<'t, 's>),
        Some(name) if member.is_nested => quote!(rt::Nested<'t, 's, #name<'t, 's>>),
        Some(name) => quote!(#name<'t, 's>),
    }
}
