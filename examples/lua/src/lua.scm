; Colours and an outline, for `ichor lsp --grammar lua.aether`. Where two patterns colour one name,
; the later wins. Keywords, strings, numbers and comments are coloured without any query.

(body parameter:(NAME) @variable.parameter)
(binding attribute:(NAME) @attribute)
(index (NAME) @property)
(pair (NAME) @property)
(goto (NAME) @label)
(label (NAME) @label)
((NAME) @constant (#match? @constant "^[A-Z][A-Z_0-9]*$"))

; A call names its function in the part just before it.
(chain (NAME) @function.call . (call !method))
(chain (index (NAME) @function.call) . (call !method))
(call_statement (NAME) @function.call . (call !method))
(call_statement (index (NAME) @function.call) . (call !method))
(call method:(NAME) @function.method.call)

; Functions that are declared.
(local_function (NAME) @name @function) @definition.function
(function_statement (function_name !method (NAME) @function .) @name) @definition.function
(function_statement (function_name method:(NAME) @function.method) @name) @definition.method

; Functions that are the one value of an assignment, or the value of a field.
(local . (binding . (NAME) @name @function) . value:(function) .) @definition.function
(assignment . (target [(NAME) @function (index (NAME) @function)] .) @name . value:(function) .) @definition.function
(pair (NAME) @name @function value:(function)) @definition.function
