//! Names in nested scopes.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

/// A symbol table in which a name in an inner scope hides the same name outside, until that scope
/// is left. A lookup takes constant time, however deep the nesting.
///
/// ```
/// use ichor_toolkit::Scope;
///
/// let mut scope = Scope::new();
/// scope.define("x", 1);
/// scope.enter();
/// scope.define("x", 2);
/// assert_eq!(scope.get("x"), Some(&2));
/// assert_eq!(scope.define("x", 3), Some(2)); // twice in one scope
/// assert_eq!(scope.leave(), [("x", 3)]);
/// assert_eq!(scope.get("x"), Some(&1));
/// ```
#[derive(Clone, Debug)]
pub struct Scope<K, V> {
    definitions: Vec<Definition<K, V>>,
    /// For each name, the index of its innermost definition.
    visible: HashMap<K, usize>,
    /// For each scope but the outermost, the index of its first definition.
    starts: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Definition<K, V> {
    name: K,
    value: V,
    hides: Option<usize>,
}

impl<K, V> Default for Scope<K, V> {
    fn default() -> Self {
        Self { definitions: Vec::new(), visible: HashMap::new(), starts: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V> Scope<K, V> {
    /// The outermost scope, empty.
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens a scope inside the present one.
    pub fn enter(&mut self) {
        self.starts.push(self.definitions.len());
    }

    /// Closes the innermost scope, and returns what it defined, in order. The outermost scope is
    /// never closed: there, this does nothing.
    pub fn leave(&mut self) -> Vec<(K, V)> {
        let Some(start) = self.starts.pop() else { return Vec::new() };
        let closed = self.definitions.drain(start..).map(|Definition { name, value, hides }| {
            match hides {
                Some(outer) => self.visible.insert(name.clone(), outer),
                None => self.visible.remove(&name),
            };
            (name, value)
        });
        closed.collect()
    }

    /// How many scopes have been entered and not left.
    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    /// Defines `name` in the innermost scope. If that scope had it already, returns the old value.
    pub fn define(&mut self, name: K, value: V) -> Option<V> {
        if let Some(index) = self.local_index(&name) {
            return Some(std::mem::replace(&mut self.definitions[index].value, value));
        }
        let hides = self.visible.insert(name.clone(), self.definitions.len());
        self.definitions.push(Definition { name, value, hides });
        None
    }

    /// The value of the innermost definition of `name`.
    pub fn get<Q: ?Sized + Eq + Hash>(&self, name: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.visible.get(name).map(|&index| &self.definitions[index].value)
    }

    /// [`get`](Self::get), to assign to it.
    pub fn get_mut<Q: ?Sized + Eq + Hash>(&mut self, name: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.visible.get(name).map(|&index| &mut self.definitions[index].value)
    }

    /// The value of `name`, if the innermost scope itself defines it.
    pub fn get_local<Q: ?Sized + Eq + Hash>(&self, name: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.local_index(name).map(|index| &self.definitions[index].value)
    }

    /// The definitions that are not hidden, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        (self.definitions.iter().enumerate())
            .filter(|(index, definition)| self.visible.get(&definition.name) == Some(index))
            .map(|(_, definition)| (&definition.name, &definition.value))
    }

    fn local_index<Q: ?Sized + Eq + Hash>(&self, name: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        let start = self.starts.last().copied().unwrap_or(0);
        self.visible.get(name).copied().filter(|&index| index >= start)
    }
}
