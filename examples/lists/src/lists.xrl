% The tokens of nested lists. Ichor reads which token each rule makes, and runs none of the code.

Definitions.

Digit  = [0-9]
Letter = [a-z_]

Rules.

-?{Digit}+                    : {token, {number, TokenLine, list_to_integer(TokenChars)}}.
:{Letter}({Letter}|{Digit})*  : {token, {symbol, TokenLine, list_to_atom(tl(TokenChars))}}.
\[                            : {token, {'[', TokenLine}}.
\]                            : {token, {']', TokenLine}}.
,                             : {token, {',', TokenLine}}.
[\s\t\r\n]+                   : skip_token.

Erlang code.
