//! A parser for all of Python 3.13, from one grammar with no callbacks.
//!
//! ```
//! use example_python::{ast_class, functions, python};
//!
//! let tree = python::parse("class Circle:\n    def area(self): return PI * self.r ** 2\n")?;
//! assert_eq!(functions(&tree).collect::<Vec<_>>(), ["area"]);
//!
//! let operations = tree.root().descendants().filter(|&node| ast_class(node) == Some("BinOp"));
//! let texts: Vec<_> = operations.map(|node| node.text()).collect();
//! assert_eq!(texts, ["PI * self.r ** 2", "self.r ** 2"]);
//! # Ok::<(), ichor_runtime::SyntaxError>(())
//! ```

use ichor_runtime::{Node, Tree};
use python::views::FunctionDefinition;

ichor_runtime::include_parser!(pub python);

/// The names of the functions and methods that are defined, at any depth.
pub fn functions<'s>(tree: &Tree<'s>) -> impl Iterator<Item = &'s str> {
    let definitions = tree.root().descendants().filter_map(|node| node.view().ok());
    definitions.map(|function: FunctionDefinition| function.name().text())
}

/// The class in Python's module `ast` of a statement or an expression.
///
/// The literal pieces of an f-string have none: `ast` joins them across strings and fields.
pub fn ast_class(node: Node) -> Option<&'static str> {
    let has = |capture| node.capture(capture).is_some();
    let by_async = |plain, asynchronous| if has("async") { asynchronous } else { plain };
    Some(match node.name() {
        "expression_statement" => "Expr",
        "assign" => "Assign",
        "augmented_assign" => "AugAssign",
        "annotated_assign" => "AnnAssign",
        "type_alias" => "TypeAlias",
        "return" => "Return",
        "raise" => "Raise",
        "assert" => "Assert",
        "delete" => "Delete",
        "import" => "Import",
        "import_from" => "ImportFrom",
        "global" => "Global",
        "nonlocal" => "Nonlocal",
        "pass" => "Pass",
        "break" => "Break",
        "continue" => "Continue",
        "if" | "elif_clause" => "If",
        "while" => "While",
        "for" => by_async("For", "AsyncFor"),
        "with" => by_async("With", "AsyncWith"),
        "try" if node.captures("handler").any(|it| it.capture("group").is_some()) => "TryStar",
        "try" => "Try",
        "match" => "Match",
        "function_definition" => by_async("FunctionDef", "AsyncFunctionDef"),
        "class_definition" => "ClassDef",

        "NAME" if node.label() != Some("name") => "Name",
        // Only the strings of a concatenation have no label.
        "STRING" | "BYTES" if node.label().is_some() => "Constant",
        "NUMBER" | "IMAGINARY" | "constant" | "ellipsis" => "Constant",
        "concatenation" if !has("f_string") => "Constant",
        "concatenation" | "format_spec" => "JoinedStr",
        "field" => "FormattedValue",
        "tuple" => "Tuple",
        "list" => "List",
        "set" => "Set",
        "dict" => "Dict",
        "generator" => "GeneratorExp",
        "list_comprehension" => "ListComp",
        "set_comprehension" => "SetComp",
        "dict_comprehension" => "DictComp",
        "attribute" => "Attribute",
        "subscript" => "Subscript",
        "slice" => "Slice",
        "call" => "Call",
        "starred" | "starred_target" => "Starred",
        "await" => "Await",
        "unary" => "UnaryOp",
        "binary" => "BinOp",
        "compare" => "Compare",
        "conjunction" | "disjunction" => "BoolOp",
        "conditional" => "IfExp",
        "lambda" => "Lambda",
        "named_expression" => "NamedExpr",
        "yield" => "Yield",
        "yield_from" => "YieldFrom",
        _ => return None,
    })
}
