//! The runtime's only `unsafe` code, behind safe functions.
#![allow(unsafe_code)]

pub(crate) mod pages;
pub(crate) mod vector;
