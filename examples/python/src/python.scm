; Colours and an outline, for `ichor lsp --grammar python.aether`. Where two patterns colour one
; name, the later wins. Keywords, operators, plain strings and comments need no query.

[(BYTES) (f_string)] @string
(field) @none
(field value:(NAME) @variable)
(IMAGINARY) @number

(attribute name:(NAME) @property)
(parameter name:(NAME) @variable.parameter)
(keyword name:(NAME) @variable.parameter)
(dotted_name (NAME) @module)

(call function:(NAME) @function.call)
(call function:(attribute name:(NAME) @function.method.call))

; By convention, a class has a capital and a constant has nothing else.
((NAME) @type (#match? @type "^_*[A-Z]"))
((NAME) @constant (#match? @constant "^_*[A-Z][A-Z_0-9]+$"))

annotation:(NAME) @type
annotation:(subscript value:(NAME) @type)
returns:(NAME) @type
returns:(subscript value:(NAME) @type)
(type_parameter name:(NAME) @type)
(decorator value:[(NAME) @attribute (call function:(NAME) @attribute)])

(function_definition name:(NAME) @name @function) @definition.function
(class_definition name:(NAME) @name @type) @definition.class
(type_alias alias:(NAME) @name @type) @definition.type
(class_definition
  body:[(function_definition name:(NAME) @name @function.method) @definition.method
        (decorated (function_definition name:(NAME) @name @function.method) @definition.method)])
(class_definition body:[(assign target:(NAME) @name) (annotated_assign target:(NAME) @name)] @definition.field)
(module body:[(assign target:(NAME) @name) (annotated_assign target:(NAME) @name)] @definition.variable)
