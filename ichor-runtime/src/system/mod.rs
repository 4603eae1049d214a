//! What the runtime asks of the processor, the system and the standard library.
//! All its `unsafe` code is here.

#[allow(unsafe_code)]
pub(crate) mod appender;
pub(crate) mod maps;
#[allow(unsafe_code)]
pub(crate) mod pages;
#[allow(unsafe_code)]
pub(crate) mod pool;
#[allow(unsafe_code)]
pub(crate) mod ring;
pub(crate) mod seldom;
pub(crate) mod sort;
pub(crate) mod stack;
#[allow(unsafe_code)]
pub(crate) mod vector;
#[allow(unsafe_code)]
pub(crate) mod wide;
