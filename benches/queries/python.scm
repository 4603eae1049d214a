; A highlighting query. `python.tree-sitter.scm` captures the same.
["class" "def" "elif" "else" "finally" "for" "if" "import" "raise" "return" "try" "while" "with"] @keyword
["(" ")" "[" "]"] @punctuation.bracket
(binary op:_ @operator)
[(COMMENT) (COMMENT_LINE)] @comment
[(STRING) (BYTES) (f_string)] @string
[(NUMBER) (IMAGINARY)] @number
(NAME) @variable
((NAME) @constant (#match? @constant "^[A-Z][A-Z_0-9]*$"))
((NAME) @variable.builtin (#eq? @variable.builtin "self"))
(attribute name:(NAME) @property)
(keyword name:(NAME) @variable.parameter)
(function_definition name:(NAME) @function)
(class_definition name:(NAME) @type)
(call function:(NAME) @function.call)
(call function:(attribute name:(NAME) @function.method.call))
