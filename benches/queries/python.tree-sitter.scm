; What `python.scm` captures, in the terms of tree-sitter-python.
["class" "def" "elif" "else" "finally" "for" "if" "import" "raise" "return" "try" "while" "with"] @keyword
["(" ")" "[" "]"] @punctuation.bracket
(binary_operator operator: _ @operator)
(union_type "|" @operator)
(comment) @comment
(string) @string
[(integer) (float)] @number
[(identifier) "__future__"] @variable
((identifier) @constant (#match? @constant "^[A-Z][A-Z_0-9]*$"))
((identifier) @variable.builtin (#eq? @variable.builtin "self"))
(attribute attribute: (identifier) @property)
(keyword_argument name: (identifier) @variable.parameter)
(function_definition name: (identifier) @function)
(class_definition name: (identifier) @type)
(call function: (identifier) @function.call)
(call function: (attribute attribute: (identifier) @function.method.call))
