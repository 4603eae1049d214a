//! A stack that grows by pieces, which are mapped from the system.
//!
//! Nothing asks how large the thread's own stack is. Work takes a small share of it, and then moves
//! to pieces whose size is known.

use super::{SHARE, here};
use core::cell::Cell;

pub(crate) const GROWS: bool = true;

/// What a handler may use before it evaluates another node.
const HEADROOM: usize = 256 << 10;
const PIECE: usize = 8 << 20;

/// The addresses at which the stack is known to have room. It is set only for the length of a
/// call that runs on that stack, so it never describes one that is gone.
#[derive(Clone, Copy)]
struct Room {
    lowest: usize,
    length: usize,
    /// The bytes of the pieces that this thread has added.
    added: usize,
}

std::thread_local!(static ROOM: Cell<Room> = const { Cell::new(Room { lowest: 0, length: 0, added: 0 }) });

/// Puts back the room of the caller.
struct Restore(Room);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        ROOM.set(self.0);
    }
}

#[inline(always)]
fn claim(length: usize, added: usize) -> Restore {
    // The claim reaches a little upward, to hold all of the caller's own frame.
    let lowest = here().wrapping_sub(length);
    Restore(ROOM.replace(Room { lowest, length: length + 4096, added }))
}

/// If this is false, call [`find_room`].
#[inline]
pub(crate) fn has_room() -> bool {
    let Room { lowest, length, .. } = ROOM.get();
    here().wrapping_sub(lowest) < length
}

#[cold]
#[inline(never)]
pub(crate) fn find_room<T>(limit: usize, work: impl FnOnce() -> T) -> Option<T> {
    let room = ROOM.get();
    if room.length > 0 && !has_room() {
        let size = limit.saturating_sub(room.added).min(PIECE);
        return if size > HEADROOM { on_piece(size, work) } else { None };
    }
    let _outermost = (room.length == 0).then(|| claim(SHARE, 0));
    Some(work())
}

pub(crate) fn try_with_bytes<T>(bytes: usize, work: impl FnOnce() -> T) -> Option<T> {
    let room = ROOM.get();
    if room.added > 0 && has_room() && here().wrapping_sub(room.lowest) >= bytes {
        return Some(work());
    }
    // The surplus of a large piece spares nested calls, which want as much, one of their own.
    on_piece(if bytes < PIECE - HEADROOM { PIECE } else { bytes.saturating_add(PIECE) }, work)
}

pub(super) fn with_bytes<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    try_with_bytes(bytes, work).expect("there is memory for a stack")
}

fn on_piece<T>(size: usize, work: impl FnOnce() -> T) -> Option<T> {
    let added = ROOM.get().added.saturating_add(size);
    let (mut work, mut result) = (Some(work), None);
    switch(size, &mut || {
        let _piece = claim(size - HEADROOM, added);
        result = work.take().map(|work| work());
    });
    result
}

core::cfg_select! {
    // Keep this condition in step with Cargo.toml.
    any(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")), all(windows, target_arch = "x86_64")) => {
        use corosensei::stack::DefaultStack;

        // Work that goes back and forth over the end of a piece must not map a new one each time.
        std::thread_local!(static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) });

        /// Runs `work` on a new stack, unless there is no memory for one.
        fn switch(size: usize, work: &mut dyn FnMut()) {
            let spare = SPARE.try_with(|spare| if size == PIECE { spare.take() } else { None });
            let Some(mut piece) = spare.ok().flatten().or_else(|| DefaultStack::new(size).ok()) else {
                return;
            };
            corosensei::on_stack(&mut piece, work);
            if size == PIECE {
                _ = SPARE.try_with(|spare| spare.set(Some(piece)));
            }
        }
    }
    _ => {
        use stacker::grow as switch;
    }
}
