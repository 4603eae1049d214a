//! A grammar in any notation, as Aether.

use super::{Grammar, with_stack};
use crate::Error;
use ichor_ir::{Code, Diagnostic, ExprKind, FileId, Span, Style};
use ichor_runtime::internal::bytes::stand_in;

impl Grammar {
    /// The grammar as Aether that accepts the same language, with its comments.
    ///
    /// ```
    /// let grammar = ichor::Grammar::loader().load_text("bits.abnf", "Bits = 1*BIT")?;
    /// assert!(grammar.to_aether()?.contains("bits := _bit+"));
    /// # Ok::<(), ichor::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::check`], or if the grammar holds something that Aether cannot say.
    pub fn to_aether(&self) -> Result<String, Error> {
        self.check()?;
        let refuse = |refusals| Error::Grammar(self.diagnostics(refusals));
        if self.ir.style == Style::Aether
            && (self.sources.iter().count() > 1 || has_unprinted_parts(&self.ir))
        {
            let (message, help) =
                ("the grammar is Aether already", "use it as it is; `ichor fmt` lays it out");
            // The root may be named in an imported file.
            let span = Span::new(FileId::MAIN, 0..0);
            return Err(refuse(vec![Diagnostic::error(Code::Unsupported, span, message, help)]));
        }
        let text = with_stack(&self.limits, || {
            ichor_importers::to_aether(&self.ir).map_err(|refusal| refuse(vec![refusal]))
        })?;
        let text = if self.ir.bytes.is_some() { over_bytes(&text) } else { text };
        // A conflict that yacc would settle is found only by building the tables without its help.
        let loader = Self::loader().limits(self.limits.clone());
        let loaded = loader.load_text("converted.aether", &text);
        match loaded.and_then(|converted| converted.check().map(drop)) {
            Err(Error::Grammar(problems)) => {
                let first = problems.iter().find(|problem| problem.is_error());
                Err(refuse(first.map(|problem| self.unsayable(problem)).into_iter().collect()))
            }
            other => other.map(|()| text),
        }
    }

    fn unsayable(&self, problem: &Diagnostic) -> Diagnostic {
        let levels = self.ir.yacc.iter().flat_map(|settings| &settings.levels);
        let declared = levels.flat_map(|level| &level.tokens).next().map(|token| token.span);
        let (message, help) = match problem.code {
            Code::Conflict => (
                "Aether does not settle conflicts as this notation does",
                "keep the grammar as it is, or write it in Aether: precedence levels settle operators, and a look-ahead settles a dangling `else`",
            ),
            _ => ("Aether cannot say all of this grammar", "keep the grammar as it is"),
        };
        let span = declared.unwrap_or(self.ir.root.span);
        Diagnostic::error(Code::Unsupported, span, message, help)
            .note(format!("in Aether it would be refused: {}", problem.message))
    }
}

/// Whether `grammar` has something that no other notation gives, and so the printer does not know.
fn has_unprinted_parts(grammar: &ichor_ir::Grammar) -> bool {
    let is_unprinted = |expr: &ichor_ir::Expr| match &expr.kind {
        ExprKind::Capture(label, _) => label.text == "_",
        kind => matches!(kind, ExprKind::AtLevel(..)),
    };
    let has_some =
        |it: &ichor_ir::Branch| it.transparent.is_some() || it.body.descendants().any(is_unprinted);
    grammar.rules.iter().any(|rule| !rule.parameters.is_empty() || rule.branches().any(has_some))
        || grammar.tokens.iter().any(|token| !token.parameters.is_empty() || token.contextual)
}

/// Printed Aether with the pragma `@bytes`, and with bytes in place of their stand-ins.
fn over_bytes(text: &str) -> String {
    // A class that holds all bytes outside ASCII is kept as one of all such characters.
    let ends = [('\u{80}', 0x80), (char::MAX, 0xff)];
    let characters = (0x80..=0xff).map(|byte| (stand_in(byte), byte)).chain(ends);
    characters.fold(text.replacen("\n@root ", "\n@bytes\n@root ", 1), |text, (character, byte)| {
        text.replace(&format!("\\u{{{:X}}}", u32::from(character)), &format!("\\x{byte:02X}"))
    })
}
