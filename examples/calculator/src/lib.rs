//! A calculator: a grammar, and typed actions that give it meaning.
//!
//! ```
//! use example_calculator::calculator::{self, TypedActions};
//! use example_calculator::Calc;
//!
//! assert_eq!(calculator::run("2 + 3 * 4", &mut Calc.typed()), Ok(14.0));
//! ```

use calculator::views::{Difference, Negation, NumberToken, Power, Product, Quotient, Sum};
use ichor_runtime::ActionError;

ichor_runtime::include_parser!(pub calculator);

/// The calculator's actions.
///
/// `number` and `group` need no handler, since they pass a value on. `negation` would lose its `-`
/// that way, so the compiler insists on one.
#[derive(Clone, Copy, Debug)]
pub struct Calc;

type Outcome = Result<f64, ActionError<&'static str>>;

impl calculator::TypedActions<'_> for Calc {
    type Value = f64;
    type Error = &'static str;

    fn number_token(&mut self, number: NumberToken) -> Outcome {
        number.node().parse_text()
    }

    fn power(&mut self, power: Power) -> Outcome {
        Ok(power.left().eval(self)?.powf(power.right().eval(self)?))
    }

    fn negation(&mut self, negation: Negation) -> Outcome {
        Ok(-negation.expr().eval(self)?)
    }

    fn product(&mut self, product: Product) -> Outcome {
        Ok(product.left().eval(self)? * product.right().eval(self)?)
    }

    fn quotient(&mut self, quotient: Quotient) -> Outcome {
        match (quotient.left().eval(self)?, quotient.right().eval(self)?) {
            (_, 0.0) => Err(quotient.right().node().error("division by zero")),
            (left, right) => Ok(left / right),
        }
    }

    fn sum(&mut self, sum: Sum) -> Outcome {
        Ok(sum.left().eval(self)? + sum.right().eval(self)?)
    }

    fn difference(&mut self, difference: Difference) -> Outcome {
        Ok(difference.left().eval(self)? - difference.right().eval(self)?)
    }
}
