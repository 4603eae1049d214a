; A highlighting query. `json.tree-sitter.scm` captures the same.
(STRING) @string
(member key:(_) @property)
(NUMBER) @number
[(null) (boolean)] @constant.builtin
["{" "}" "[" "]"] @punctuation.bracket
