//! Hindley-Milner type schemes.

use std::collections::{HashMap, HashSet};

use ichor_backtrack::{Bindings, Cyclic, Mark, Term, Var};

/// A type in which some variables stand for any type, anew at each use: `∀a. a → a`.
///
/// ```
/// use ichor_backtrack::{Bindings, Shared, Structure, Term, Var};
/// use ichor_toolkit::TypeScheme;
///
/// #[derive(Clone)]
/// enum Type {
///     Var(Var),
///     Named(&'static str, Shared<[Type]>),
/// }
/// # impl Structure for Type {
/// #     fn child(&self, index: usize) -> Option<&Self> {
/// #         if let Type::Named(_, parts) = self { parts.get(index) } else { None }
/// #     }
/// #     fn with_children(&self, parts: Vec<Self>) -> Self {
/// #         if let Type::Named(name, _) = self { Type::Named(name, parts.into()) } else { self.clone() }
/// #     }
/// # }
/// # impl Term for Type {
/// #     fn from_var(var: Var) -> Self { Type::Var(var) }
/// #     fn as_var(&self) -> Option<Var> { if let Type::Var(var) = self { Some(*var) } else { None } }
/// #     fn same_head(&self, other: &Self) -> bool {
/// #         matches!((self, other), (Type::Named(a, _), Type::Named(b, _)) if a == b)
/// #     }
/// # }
/// let endo = |of: Type| Type::Named("->", [of.clone(), of].into());
/// let mut bindings = Bindings::<Type>::new();
///
/// // let id = fn x -> x
/// let start = bindings.mark();
/// let id = endo(bindings.fresh());
/// let id = TypeScheme::generalise(&id, &bindings, start)?;
///
/// for name in ["Int", "Bool"] {
///     let used = id.instantiate(&mut bindings);
///     assert!(bindings.unify_with_occurs_check(&used, &endo(Type::Named(name, [].into()))));
/// }
/// # Ok::<(), ichor_backtrack::Cyclic>(())
/// ```
#[derive(Clone, Debug)]
pub struct TypeScheme<T> {
    quantified: Vec<Var>,
    body: T,
}

impl<T: Term> TypeScheme<T> {
    /// The scheme of just this type, as a function's parameter has.
    pub fn monomorphic(body: T) -> Self {
        Self { quantified: Vec::new(), body }
    }

    /// The scheme for a `let` whose value has the type `inferred`. `start` is a mark taken before
    /// the inference of that value began, and so before any variable was made for it.
    ///
    /// This quantifies the variables that are not free in the environment. The mark finds them
    /// without a look at the environment: they were made since `start`, and no older variable has
    /// been bound to a type that holds them.
    ///
    /// # Errors
    ///
    /// If the type contains itself, which unifying with the occurs check rules out.
    pub fn generalise(inferred: &T, bindings: &Bindings<T>, start: Mark) -> Result<Self, Cyclic> {
        let older = bindings.bound_since(start).iter().filter(|&&var| !start.precedes(var));
        let older: Vec<T> = older.map(|&var| T::from_var(var)).collect();
        let escaped: HashSet<Var> = bindings.free_variables(&older).into_iter().collect();
        let mut quantified = bindings.free_variables([inferred]);
        quantified.retain(|var| start.precedes(*var) && !escaped.contains(var));
        Ok(Self { quantified, body: bindings.substitute(inferred)? })
    }

    /// The type, with a fresh variable for each quantified one.
    pub fn instantiate(&self, bindings: &mut Bindings<T>) -> T {
        if self.quantified.is_empty() {
            return self.body.clone();
        }
        let fresh: HashMap<Var, Var> =
            self.quantified.iter().map(|&var| (var, bindings.fresh_var())).collect();
        Bindings::new()
            .substitute_with(&self.body, |var| T::from_var(*fresh.get(&var).unwrap_or(&var)))
            .expect("only a bound variable can close a cycle")
    }

    /// The quantified variables, in order of first occurrence.
    pub fn quantified(&self) -> &[Var] {
        &self.quantified
    }

    /// The type in which they occur.
    pub fn body(&self) -> &T {
        &self.body
    }
}
