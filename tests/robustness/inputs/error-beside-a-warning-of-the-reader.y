%token A
%%
s: A;
%%with
A := q ['a' 'b']
