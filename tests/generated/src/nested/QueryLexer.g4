lexer grammar QueryLexer;

options { caseInsensitive = true; }

SELECT  : 'select' ;
FROM    : 'from' ;
COMMA   : ',' ;
PLUS    : '+' ;
NAME    : [a-z]+ ;
QUOTE   : '"' -> more, pushMode(TEXT) ;
COMMENT : '/*' (COMMENT | .)*? '*/' -> channel(HIDDEN) ;
REMARK  : '--' ~[\n]* ('\n' | EOF) -> skip ;
BLANK   : ' '+ -> skip ;

mode TEXT;
STRING  : '"' -> popMode ;
INSIDE  : . -> more ;
