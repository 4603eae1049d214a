//! Types, as terms for `ichor-backtrack` to unify.

use ichor_backtrack::{Bindings, Shared, Structure, Term, Var};

/// A type is cut short after this many parts, since sharing can make one exponentially long.
const MAX_SHOWN: usize = 500;

#[derive(Clone)]
pub enum Type {
    Var(Var),
    Int,
    Bool,
    String,
    Built(Shape, Shared<[Type]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Function,
    Pair,
    List,
}

impl Type {
    pub fn function(parameters: &[Type], result: Type) -> Type {
        let curry = |result, parameter: &Type| {
            Type::Built(Shape::Function, [parameter.clone(), result].into())
        };
        parameters.iter().rfold(result, curry)
    }

    pub fn pair(first: Type, second: Type) -> Type {
        Type::Built(Shape::Pair, [first, second].into())
    }

    pub fn list(item: Type) -> Type {
        Type::Built(Shape::List, [item].into())
    }
}

impl Structure for Type {
    fn child(&self, index: usize) -> Option<&Self> {
        if let Type::Built(_, parts) = self { parts.get(index) } else { None }
    }

    fn with_children(&self, parts: Vec<Self>) -> Self {
        if let Type::Built(shape, _) = self {
            Type::Built(*shape, parts.into())
        } else {
            self.clone()
        }
    }
}

impl Term for Type {
    fn from_var(var: Var) -> Self {
        Type::Var(var)
    }

    fn as_var(&self) -> Option<Var> {
        if let Type::Var(var) = self { Some(*var) } else { None }
    }

    fn same_head(&self, other: &Self) -> bool {
        match (self, other) {
            (Type::Built(a, _), Type::Built(b, _)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

/// The types as text, with their variables named `a`, `b`, … in order of appearance.
pub fn show<const N: usize>(types: [&Type; N], bindings: &Bindings<Type>) -> [String; N] {
    let variables = bindings.free_variables(types);
    types
        .map(|shown| Printer { bindings, variables: &variables, parts_left: MAX_SHOWN }.text(shown))
}

struct Printer<'a> {
    bindings: &'a Bindings<Type>,
    variables: &'a [Var],
    parts_left: usize,
}

impl Printer<'_> {
    fn text(&mut self, shown: &Type) -> String {
        let Some(left) = self.parts_left.checked_sub(1) else { return "…".into() };
        self.parts_left = left;
        match self.bindings.resolve(shown) {
            Type::Var(var) => match self.variables.iter().take_while(|other| *other != var).count()
            {
                index @ 0..26 => char::from(b'a' + index as u8).into(),
                index => format!("t{index}"),
            },
            Type::Int => "Int".into(),
            Type::Bool => "Bool".into(),
            Type::String => "String".into(),
            Type::Built(Shape::List, parts) => format!("[{}]", self.text(&parts[0])),
            Type::Built(Shape::Pair, parts) => {
                format!("({}, {})", self.text(&parts[0]), self.text(&parts[1]))
            }
            Type::Built(Shape::Function, parts) => {
                let (parameter, result) = (self.text(&parts[0]), self.text(&parts[1]));
                match self.bindings.resolve(&parts[0]) {
                    Type::Built(Shape::Function, _) => format!("({parameter}) -> {result}"),
                    _ => format!("{parameter} -> {result}"),
                }
            }
        }
    }
}
