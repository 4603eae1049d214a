% Nested lists of numbers and symbols.

Nonterminals term terms.
Terminals number symbol '[' ']' ','.
Rootsymbol term.

term -> number        : element(3, '$1').
term -> symbol        : element(3, '$1').
term -> '[' ']'       : [].
term -> '[' terms ']' : lists:reverse('$2').

% The last term, and all before it.
terms -> term           : ['$1'].
terms -> terms ',' term : ['$3' | '$1'].
