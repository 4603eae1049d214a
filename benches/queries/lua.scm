; A highlighting query. `lua.tree-sitter.scm` captures the same.
["do" "else" "elseif" "end" "for" "function" "goto" "if" "in" "local" "repeat" "return" "then" "until" "while"] @keyword
["(" ")" "{" "}" "[" "]"] @punctuation.bracket
["," ";"] @punctuation.delimiter
(binary op:_ @operator)
(unary op:_ @operator)
(COMMENT) @comment
(STRING) @string
(NUMBER) @number
[(nil) (boolean)] @constant.builtin
(NAME) @variable
((NAME) @constant (#match? @constant "^[A-Z][A-Z_0-9]*$"))
((NAME) @variable.builtin (#eq? @variable.builtin "self"))
(body parameter:(NAME) @variable.parameter)
(index (NAME) @property)
(function_name (NAME) NAME:(NAME) @property)
(pair (NAME) @property)
method:(NAME) @function.method
(chain (NAME) @function.call . (call !method))
(chain (index (NAME) @function.call) . (call !method))
(call_statement (NAME) @function.call . (call !method))
(call_statement (index (NAME) @function.call) . (call !method))
