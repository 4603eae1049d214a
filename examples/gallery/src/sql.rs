//! `SELECT`, run against a table. Actions are lazy, so `WHERE` is one node, evaluated for each row.

use crate::grammars::sql::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::Parser;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// A cell, or the value of an expression.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Value {
    /// A number.
    Number(f64),
    /// A string.
    Text(String),
    /// The outcome of a condition.
    Truth(bool),
}

/// The data. Each row has a cell for each column.
#[derive(Clone, Debug)]
pub struct Table {
    /// What `FROM` calls it.
    pub name: String,
    /// The names of its columns.
    pub columns: Vec<String>,
    /// Its rows.
    pub rows: Vec<Vec<Value>>,
}

/// The rows that `query` selects.
pub fn select(parser: &Parser, query: &str, table: &Table) -> Result<Vec<Vec<Value>>, Error> {
    let mut cursor = Cursor { table, row: &[], selected: Vec::new() };
    parser.run(query, &mut cursor.typed())?;
    Ok(cursor.selected)
}

struct Cursor<'a> {
    table: &'a Table,
    row: &'a [Value],
    selected: Vec<Vec<Value>>,
}

impl Cursor<'_> {
    fn index(&self, column: views::Column) -> Outcome<usize> {
        let index =
            self.table.columns.iter().position(|own| own.eq_ignore_ascii_case(column.text()));
        index.ok_or_else(|| column.node().error("there is no such column"))
    }

    fn holds(&mut self, condition: views::Condition) -> Outcome<bool> {
        Ok(condition.eval(self)? == Value::Truth(true))
    }
}

impl TypedActions<'_> for Cursor<'_> {
    type Value = Value;
    type Error = String;

    fn select(&mut self, select: views::Select) -> Outcome<Value> {
        if !select.table().text().eq_ignore_ascii_case(&self.table.name) {
            return Err(select.table().node().error("there is no such table"));
        }
        let mut columns =
            select.column().map(|column| self.index(column)).collect::<Outcome<Vec<_>>>()?;
        if columns.is_empty() {
            columns.extend(0..self.table.columns.len());
        }
        let mut rows = Vec::new();
        for row in &self.table.rows {
            self.row = row;
            if select.condition().map_or(Ok(true), |condition| self.holds(condition))? {
                rows.push(row);
            }
        }
        if let Some(key) = select.order().map(|column| self.index(column)).transpose()? {
            let direct = |order: Ordering| {
                if select.descending().is_some() { order.reverse() } else { order }
            };
            rows.sort_by(|a, b| direct(a[key].partial_cmp(&b[key]).unwrap_or(Equal)));
        }
        rows.truncate(select.limit().map_or(Ok(usize::MAX), |limit| limit.node().parse_text())?);
        self.selected =
            rows.iter().map(|row| columns.iter().map(|&i| row[i].clone()).collect()).collect();
        Ok(Value::Truth(!rows.is_empty()))
    }

    fn comparison(&mut self, node: views::Comparison) -> Outcome<Value> {
        let (left, right) = (node.left().eval(self)?, node.right().eval(self)?);
        if std::mem::discriminant(&left) != std::mem::discriminant(&right) {
            return Err(node.node().error("these have different types"));
        }
        Ok(Value::Truth(matches!(
            (node.op().text(), left.partial_cmp(&right)),
            ("<" | "<=" | "<>", Some(Less))
                | (">" | ">=" | "<>", Some(Greater))
                | ("=" | "<=" | ">=", Some(Equal))
        )))
    }

    fn negation(&mut self, node: views::Negation) -> Outcome<Value> {
        Ok(Value::Truth(!self.holds(node.condition())?))
    }

    fn both(&mut self, node: views::Both) -> Outcome<Value> {
        Ok(Value::Truth(self.holds(node.left())? && self.holds(node.right())?))
    }

    fn either(&mut self, node: views::Either) -> Outcome<Value> {
        Ok(Value::Truth(self.holds(node.left())? || self.holds(node.right())?))
    }

    fn column(&mut self, column: views::Column) -> Outcome<Value> {
        Ok(self.row[self.index(column)?].clone())
    }

    fn number_token(&mut self, number: views::NumberToken) -> Outcome<Value> {
        number.node().parse_text().map(Value::Number)
    }

    fn string_token(&mut self, string: views::StringToken) -> Outcome<Value> {
        let quoted = string.text();
        Ok(Value::Text(quoted[1..quoted.len() - 1].replace("''", "'")))
    }
}
