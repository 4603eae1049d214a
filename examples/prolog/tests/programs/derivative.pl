% Symbolic differentiation, with a little simplification.

d(X, X, 1) :- !.
d(C, _, 0) :- atomic(C), !.
d(-U, X, -A) :- d(U, X, A).
d(U + V, X, A + B) :- d(U, X, A), d(V, X, B).
d(U - V, X, A - B) :- d(U, X, A), d(V, X, B).
d(U * V, X, A * V + U * B) :- d(U, X, A), d(V, X, B).
d(U / V, X, (A * V - U * B) / V ^ 2) :- d(U, X, A), d(V, X, B).
d(U ^ N, X, N * U ^ M * A) :- number(N), M is N - 1, d(U, X, A).
d(exp(U), X, exp(U) * A) :- d(U, X, A).
d(log(U), X, A / U) :- d(U, X, A).
d(sin(U), X, cos(U) * A) :- d(U, X, A).
d(cos(U), X, -sin(U) * A) :- d(U, X, A).

simplify(Term, Simple) :-
    Term =.. [Name|Arguments],
    maplist(simplify, Arguments, Simpler),
    Rebuilt =.. [Name|Simpler],
    ( rule(Rebuilt, Simple) -> true ; Simple = Rebuilt ).

rule(0 + A, A).
rule(A + 0, A).
rule(A - 0, A).
rule(0 * _, 0).
rule(_ * 0, 0).
rule(1 * A, A).
rule(A * 1, A).
rule(A ^ 1, A).
rule(A * B, C) :- number(A), number(B), C is A * B.

example(3 * x ^ 2 + 2 * x - 7).
example((x + 1) * (x ^ 2 + 2) * (x ^ 3 + 3)).
example(x / x / x / x).
example(log(log(log(x)))).
example(sin(x) * cos(2 * x) - exp(-x)).
example(x ^ 0.5 + y * x ^ -2).

main :-
    example(F), d(F, x, Raw), simplify(Raw, Simple),
    write(F), nl, tab(2), write(Raw), nl, tab(2), write(Simple), nl, fail.
main.
