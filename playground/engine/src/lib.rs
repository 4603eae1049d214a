//! The playground's engine: Ichor's compiler, VM and workbench behind one call.
//!
//! The page writes a request as JSON into the buffer of [`request`], and calls [`answer`]. The reply
//! is in parts: JSON first, and then tables of 32-bit numbers, which are cheap at any size.
//! `playground/src/protocol.ts` has the shape of each.

#![allow(unsafe_code, reason = "WebAssembly exports need `no_mangle`")]

mod offsets;
mod reply;
mod session;

use session::Session;
use std::cell::RefCell;

std::thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
    /// The request until it is answered, and then the parts of the reply.
    static PARTS: RefCell<Vec<Vec<u8>>> = RefCell::default();
}

/// Makes room for a request of `length` bytes, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn request(length: usize) -> *mut u8 {
    PARTS.set(vec![vec![0; length]]);
    PARTS.with_borrow_mut(|parts| parts[0].as_mut_ptr())
}

/// Answers the request, and gives the number of parts in the reply.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    let request = serde_json::from_slice(&PARTS.take().concat()).unwrap_or_default();
    PARTS.set(SESSION.with_borrow_mut(|session| session.answer(&request)).into_parts());
    PARTS.with_borrow(Vec::len)
}

/// The address of a part of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn part_start(index: usize) -> *const u8 {
    PARTS.with_borrow(|parts| parts[index].as_ptr())
}

/// The length of a part of the reply, in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn part_length(index: usize) -> usize {
    PARTS.with_borrow(|parts| parts[index].len())
}
