; What `json.scm` captures, in the terms of tree-sitter-json.
(string) @string
(pair key: (_) @property)
(number) @number
[(null) (true) (false)] @constant.builtin
["{" "}" "[" "]"] @punctuation.bracket
