// A term type for the tests and for the examples in the API docs, which `include!` this file.

#[derive(Clone, Debug, PartialEq)]
pub enum Tm {
    Var(ichor_backtrack::Var),
    App(&'static str, ichor_backtrack::Shared<[Tm]>),
}

pub fn app(name: &'static str, arguments: impl IntoIterator<Item = Tm>) -> Tm {
    Tm::App(name, arguments.into_iter().collect())
}

pub fn atom(name: &'static str) -> Tm {
    app(name, [])
}

impl ichor_backtrack::Structure for Tm {
    fn child(&self, index: usize) -> Option<&Self> {
        if let Tm::App(_, arguments) = self { arguments.get(index) } else { None }
    }

    fn with_children(&self, children: Vec<Self>) -> Self {
        if let Tm::App(name, _) = self { Tm::App(name, children.into()) } else { self.clone() }
    }
}

impl ichor_backtrack::Term for Tm {
    fn from_var(var: ichor_backtrack::Var) -> Self {
        Tm::Var(var)
    }

    fn as_var(&self) -> Option<ichor_backtrack::Var> {
        if let Tm::Var(var) = self { Some(*var) } else { None }
    }

    fn same_head(&self, other: &Self) -> bool {
        matches!((self, other), (Tm::App(a, _), Tm::App(b, _)) if a == b)
    }
}
