; What `lua.scm` captures, in the terms of tree-sitter-lua.
["do" "else" "elseif" "end" "for" "function" "goto" "if" "in" "local" "repeat" "return" "then" "until" "while"] @keyword
["(" ")" "{" "}" "[" "]"] @punctuation.bracket
["," ";"] @punctuation.delimiter
(binary_expression operator: _ @operator)
(unary_expression operator: _ @operator)
(comment) @comment
(string) @string
(number) @number
[(nil) (true) (false)] @constant.builtin
(identifier) @variable
((identifier) @constant (#match? @constant "^[A-Z][A-Z_0-9]*$"))
((identifier) @variable.builtin (#eq? @variable.builtin "self"))
(parameters name: (identifier) @variable.parameter)
(dot_index_expression field: (identifier) @property)
(field . name: _ @property . "=")
(method_index_expression method: (identifier) @function.method)
(function_call name: (identifier) @function.call)
(function_call name: (dot_index_expression field: (identifier) @function.call))
