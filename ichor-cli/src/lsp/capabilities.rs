//! What the editor has said that it understands. All that it has not named is left out of answers.

use serde_json::Value;

/// The kinds of symbol and of completion that every editor knows run from 1 to this.
const LAST_BASIC_KIND: u8 = 18;

/// The `capabilities` of `initialize`.
#[derive(Default)]
pub struct Capabilities(pub Value);

impl Capabilities {
    pub fn prepares_renames(&self) -> bool {
        self.of("rename")["prepareSupport"] == true
    }

    /// Whether a code action may be an edit, and not only a command.
    pub fn takes_code_actions(&self) -> bool {
        self.of("codeAction")["codeActionLiteralSupport"].is_object()
    }

    pub fn takes_preferred_actions(&self) -> bool {
        self.of("codeAction")["isPreferredSupport"] == true
    }

    /// Whether an edit may name the version of the text that it is for.
    pub fn takes_versioned_edits(&self) -> bool {
        self.0["workspace"]["workspaceEdit"]["documentChanges"] == true
    }

    pub fn shows_markdown(&self) -> bool {
        lists(&self.of("hover")["contentFormat"], "markdown")
    }

    pub fn nests_symbols(&self) -> bool {
        self.of("documentSymbol")["hierarchicalDocumentSymbolSupport"] == true
    }

    pub fn knows_symbol_kind(&self, kind: u8) -> bool {
        kind <= LAST_BASIC_KIND || self.of("documentSymbol")["symbolKind"]["valueSet"].is_array()
    }

    /// An editor that lists its kinds promises to cope with any other.
    pub fn knows_completion_kind(&self, kind: u8) -> bool {
        kind <= LAST_BASIC_KIND
            || self.of("completion")["completionItemKind"]["valueSet"].is_array()
    }

    pub fn shows_related_places(&self) -> bool {
        self.of("publishDiagnostics")["relatedInformation"] == true
    }

    pub fn knows_diagnostic_tag(&self, tag: u8) -> bool {
        lists(&self.of("publishDiagnostics")["tagSupport"]["valueSet"], tag)
    }

    /// Whether a type of semantic token is among the editor's, if it lists any.
    pub fn knows_token_type(&self, name: &str) -> bool {
        let types = &self.of("semanticTokens")["tokenTypes"];
        types.as_array().is_none_or(Vec::is_empty) || lists(types, name)
    }

    pub fn refreshes_tokens(&self) -> bool {
        self.0["workspace"]["semanticTokens"]["refreshSupport"] == true
    }

    pub fn most_folds(&self) -> usize {
        self.of("foldingRange")["rangeLimit"].as_u64().map_or(usize::MAX, |most| most as usize)
    }

    fn of(&self, feature: &str) -> &Value {
        &self.0["textDocument"][feature]
    }
}

fn lists(list: &Value, item: impl Into<Value>) -> bool {
    list.as_array().is_some_and(|list| list.contains(&item.into()))
}
