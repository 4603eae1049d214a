//! A counted pointer whose drop takes bounded stack.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::rc::Rc;

/// How many drops may nest before the rest of a chain is left to the outermost one.
const MAX_NESTING: u32 = 32;

thread_local! {
    static NESTING: Cell<u32> = const { Cell::new(0) };
    static ANY_POSTPONED: Cell<bool> = const { Cell::new(false) };
    // Without a destructor, so that it still serves while the thread's other locals are dropped.
    static POSTPONED: ManuallyDrop<RefCell<Vec<Box<dyn Any>>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// An [`Rc`] for recursive types: however long a chain of them is, dropping it does not overflow
/// the stack, and all of it is freed by the time the drop returns.
///
/// Comparing, hashing and `Debug` go to the value, so derived ones recurse as they do with `Rc`.
///
/// ```
/// use ichor_backtrack::Shared;
///
/// struct Link(Option<Shared<Link>>);
///
/// let chain = (0..1_000_000).fold(Link(None), |rest, _| Link(Some(Shared::new(rest))));
/// drop(chain);
///
/// let arguments: Shared<[u8]> = [1, 2, 3].into_iter().collect();
/// assert_eq!(arguments[1..], [2, 3]);
/// ```
pub struct Shared<T: ?Sized + 'static> {
    // Fields drop in order, after `Drop::drop`: the value goes between that and `Unnest`.
    value: Rc<T>,
    _unnest: Unnest,
}

impl<T> Shared<T> {
    /// Moves `value` to the heap.
    pub fn new(value: T) -> Self {
        Rc::new(value).into()
    }
}

impl<T: ?Sized> Drop for Shared<T> {
    #[inline]
    fn drop(&mut self) {
        let nesting = NESTING.get() + 1;
        NESTING.set(nesting);
        if nesting > MAX_NESTING {
            postpone(&self.value);
        }
    }
}

#[cold]
fn postpone<T: ?Sized + 'static>(value: &Rc<T>) {
    if Rc::strong_count(value) == 1 {
        POSTPONED.with(|postponed| postponed.borrow_mut().push(Box::new(Rc::clone(value))));
        ANY_POSTPONED.set(true);
    }
}

/// Ends the drop that `Shared::drop` began.
struct Unnest;

impl Drop for Unnest {
    #[inline]
    fn drop(&mut self) {
        let nesting = NESTING.get() - 1;
        NESTING.set(nesting);
        if nesting == 0 && ANY_POSTPONED.get() {
            drop_postponed();
        }
    }
}

#[cold]
fn drop_postponed() {
    while ANY_POSTPONED.replace(false) {
        // As the outermost drop, which also restores the count if a value's own drop panics.
        NESTING.set(1);
        let outermost = ResetNesting;
        drop(POSTPONED.with(|postponed| postponed.take()));
        drop(outermost);
    }
}

struct ResetNesting;

impl Drop for ResetNesting {
    fn drop(&mut self) {
        NESTING.set(0);
    }
}

impl<T: ?Sized> From<Rc<T>> for Shared<T> {
    fn from(value: Rc<T>) -> Self {
        Self { value, _unnest: Unnest }
    }
}

impl<T> From<Vec<T>> for Shared<[T]> {
    fn from(items: Vec<T>) -> Self {
        Rc::<[T]>::from(items).into()
    }
}

impl<T, const N: usize> From<[T; N]> for Shared<[T]> {
    fn from(items: [T; N]) -> Self {
        Rc::<[T]>::from(items).into()
    }
}

impl<T> FromIterator<T> for Shared<[T]> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Rc::<[T]>::from_iter(items).into()
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Rc::clone(&self.value).into()
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<T: ?Sized + PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: ?Sized + Eq> Eq for Shared<T> {}

impl<T: ?Sized + Hash> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}
