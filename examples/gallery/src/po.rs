//! A gettext catalog. Views take it apart, and its messages gather in the state of the actions.

use crate::grammars::po::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::Parser;

/// One entry. That with an empty `id` is the header.
#[derive(Debug, Default, PartialEq)]
pub struct Message {
    /// Such as `fuzzy` and `c-format`.
    pub flags: Vec<String>,
    /// `msgctxt`
    pub context: Option<String>,
    /// `msgid`
    pub id: String,
    /// `msgid_plural`
    pub plural: Option<String>,
    /// `msgstr`, or each plural form in order.
    pub translations: Vec<String>,
}

/// The messages of `source`.
pub fn read(parser: &Parser, source: &str) -> Result<Vec<Message>, Error> {
    let mut catalog = Catalog(Vec::new());
    parser.run(source, &mut catalog.typed())?;
    Ok(catalog.0)
}

struct Catalog(Vec<Message>);

/// The text that adjacent strings stand for. The grammar has checked their escapes.
fn decode(strings: views::Strings) -> String {
    let mut characters = strings.string().flat_map(|it| it.text()[1..it.text().len() - 1].chars());
    let unescape =
        |letter| "abfnrtv".find(letter).map_or(letter, |at| b"\x07\x08\x0c\n\r\t\x0b"[at].into());
    let next = || match characters.next()? {
        '\\' => characters.next().map(unescape),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

impl TypedActions<'_> for Catalog {
    type Value = ();
    type Error = String;

    fn catalog(&mut self, catalog: views::Catalog) -> Outcome {
        catalog.message().try_for_each(|message| message.eval(self))
    }

    fn message(&mut self, message: views::Message) -> Outcome {
        let mut translations = Vec::from_iter(message.translation().map(decode));
        for form in message.form() {
            if form.index().text().parse() != Ok(translations.len()) {
                return Err(form
                    .index()
                    .node()
                    .error(format!("expected form {}", translations.len())));
            }
            translations.push(decode(form.strings()));
        }
        let flags = message.flags().flat_map(|line| line.text().split(',').skip(1));
        self.0.push(Message {
            flags: flags.map(|flag| flag.trim().into()).collect(),
            context: message.context().map(decode),
            id: decode(message.id()),
            plural: message.plural().map(decode),
            translations,
        });
        Ok(())
    }
}
