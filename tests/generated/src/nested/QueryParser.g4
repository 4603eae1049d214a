/** A query in which `from` may also be a name, so that its tables have conflicts. */
parser grammar QueryParser;

options { tokenVocab = QueryLexer; }

query  : SELECT columns+=column (',' columns+=column)* (FROM table=name)? EOF ;
column : value alias=name? ;
value  : left=value '+' right=value  # Sum
       | (name | STRING)             # Atom
       ;
name   : NAME | FROM ;
