//! Inference, as actions whose values are types.

use ichor_backtrack::Bindings;
use ichor_runtime::{ActionError, Actions, Node};
use ichor_toolkit::{Scope, TermWalk, TypeScheme};

use crate::types::{self, Type};

/// The most parts in the type of a definition. Each `let` can square their number.
const MAX_TYPE: usize = 100_000;

pub type Result<T> = std::result::Result<T, ActionError<String>>;

pub struct Checker<'s> {
    bindings: Bindings<Type>,
    scope: Scope<&'s str, TypeScheme<Type>>,
}

impl<'s> Actions<'s> for Checker<'s> {
    type Value = Type;
    type Error = String;

    fn rule(&mut self, node: Node<'_, 's>) -> Result<Type> {
        match node.name() {
            "number" => Ok(Type::Int),
            "string" => Ok(Type::String),
            "variable" => self.look_up(node),
            "definition" => self.definition(node),
            "lambda" => self.function(node, None),
            "pair" => {
                let first = node.require("first")?.eval(self)?;
                Ok(Type::pair(first, node.require("second")?.eval(self)?))
            }
            "list" => {
                let item = self.bindings.fresh();
                node.children().try_for_each(|child| self.check(child, &item))?;
                Ok(Type::list(item))
            }
            "apply" => {
                let function = node.require("function")?;
                let found = function.eval(self)?;
                self.apply(function, &found, node.require("argument")?)
            }
            "binary" => {
                let operator = node.require("op")?;
                let found = self.look_up(operator)?;
                let partial = self.apply(operator, &found, node.require("left")?)?;
                self.apply(operator, &partial, node.require("right")?)
            }
            "conditional" | "branches" => {
                self.check(node.require("condition")?, &Type::Bool)?;
                let result = node.require("then")?.eval(self)?;
                self.check(node.require("else")?, &result)?;
                Ok(result)
            }
            "block" => {
                self.scope.enter();
                node.captures("definition").try_for_each(|inner| inner.eval(self).map(drop))?;
                let result = node.require("result")?.eval(self);
                self.scope.leave();
                result
            }
            _ => node.require("value")?.eval(self),
        }
    }
}

impl<'s> Checker<'s> {
    /// A checker that knows the operators and the predefined names.
    pub fn new() -> Self {
        let (mut bindings, mut scope) = (Bindings::<Type>::new(), Scope::new());
        let start = bindings.mark();
        let (a, b) = (bindings.fresh(), bindings.fresh());
        let (list, pair) = (Type::list(a.clone()), Type::pair(a.clone(), b.clone()));
        let predefined: [(&str, &[Type], Type); 10] = [
            ("true false", &[], Type::Bool),
            ("+ - *", &[Type::Int, Type::Int], Type::Int),
            ("<", &[Type::Int, Type::Int], Type::Bool),
            ("==", &[a.clone(), a.clone()], Type::Bool),
            ("::", &[a.clone(), list.clone()], list.clone()),
            ("empty", std::slice::from_ref(&list), Type::Bool),
            ("head", std::slice::from_ref(&list), a.clone()),
            ("tail", std::slice::from_ref(&list), list.clone()),
            ("first", std::slice::from_ref(&pair), a.clone()),
            ("second", std::slice::from_ref(&pair), b),
        ];
        for (names, parameters, result) in predefined {
            let scheme =
                TypeScheme::generalise(&Type::function(parameters, result), &bindings, start)
                    .expect("nothing is bound yet");
            names.split(' ').for_each(|name| _ = scope.define(name, scheme.clone()));
        }
        Self { bindings, scope }
    }

    pub fn show<const N: usize>(&self, types: [&Type; N]) -> [String; N] {
        types::show(types, &self.bindings)
    }

    fn look_up(&mut self, name: Node<'_, 's>) -> Result<Type> {
        let scheme = self.scope.get(name.text());
        let scheme = scheme.ok_or_else(|| format!("`{}` is not defined", name.text()))?;
        Ok(scheme.instantiate(&mut self.bindings))
    }

    fn definition(&mut self, node: Node<'_, 's>) -> Result<Type> {
        let name = node.require("name")?;
        let start = self.bindings.mark();
        let inferred = self.function(node, node.capture("parameter").and(Some(name.text())))?;
        let scheme = TypeScheme::generalise(&inferred, &self.bindings, start)
            .map_err(|cyclic| name.error(cyclic.to_string()))?;
        if scheme.body().subterms().nth(MAX_TYPE).is_some() {
            return Err(name.error(format!("its type has more than {MAX_TYPE} parts")));
        }
        self.scope.define(name.text(), scheme);
        Ok(inferred)
    }

    /// The type of a node's parameters and body. In the body, `own_name` has just that type.
    fn function(&mut self, node: Node<'_, 's>, own_name: Option<&'s str>) -> Result<Type> {
        let parameters: Vec<_> =
            node.captures("parameter").map(|_| self.bindings.fresh()).collect();
        let result = self.bindings.fresh();
        let whole = Type::function(&parameters, result.clone());
        self.scope.enter();
        let names = node.captures("parameter").map(Node::text).zip(parameters);
        for (name, given) in own_name.map(|name| (name, whole.clone())).into_iter().chain(names) {
            self.scope.define(name, TypeScheme::monomorphic(given));
        }
        let checked = self.check(node.require("body")?, &result);
        self.scope.leave();
        checked.map(|()| whole)
    }

    fn apply(&mut self, function: Node, found: &Type, argument: Node<'_, 's>) -> Result<Type> {
        let (parameter, result) = (self.bindings.fresh(), self.bindings.fresh());
        let expected = Type::function(std::slice::from_ref(&parameter), result.clone());
        self.unify(function, &expected, found)?;
        self.check(argument, &parameter)?;
        Ok(result)
    }

    fn check<'t>(&mut self, node: Node<'t, 's>, expected: &Type) -> Result<()> {
        let found = node.eval(self)?;
        // A block is blamed for its last line.
        let inner = |node: &Node<'t, 's>| node.capture("value").or_else(|| node.capture("result"));
        let place = std::iter::successors(Some(node), inner).last().unwrap_or(node);
        self.unify(place, expected, &found)
    }

    fn unify(&mut self, place: Node, expected: &Type, found: &Type) -> Result<()> {
        if self.bindings.unify_with_occurs_check(expected, found) {
            return Ok(());
        }
        let [wanted, given] = self.show([expected, found]);
        let is_infinite = self.bindings.unify(expected, found);
        let cause = if is_infinite { ": the type would contain itself" } else { "" };
        Err(place.error(format!("expected `{wanted}`, found `{given}`{cause}")))
    }
}
