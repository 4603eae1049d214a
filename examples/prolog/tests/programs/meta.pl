% A meta-interpreter that builds proofs, and that can interpret itself.

:- op(750, xfx, because).
:- dynamic parent/2, ancestor/2, size/2, solve/2, primitive/1.

parent(ann, bob).
parent(bob, cy).
parent(bob, di).

ancestor(A, B) :- parent(A, B).
ancestor(A, C) :- parent(A, B), ancestor(B, C).

size([], 0).
size([_|Rest], N) :- size(Rest, M), N is M + 1.

primitive(true).
primitive(_ is _).
primitive(_ \= _).
primitive(\+ _).
primitive(clause(_, _)).
primitive(call(_)).

solve((A, B), (ProofA, ProofB)) :- solve(A, ProofA), solve(B, ProofB).
solve(Goal, given) :- primitive(Goal), call(Goal).
solve(Goal, Goal because Proof) :-
    Goal \= (_, _), \+ primitive(Goal), clause(Goal, Body), solve(Body, Proof).

main :-
    forall(solve(ancestor(ann, _), Proof), (writeq(Proof), nl)),
    forall(solve(size([a, b], _), Proof), (writeq(Proof), nl)),
    findall(Who, solve(solve(ancestor(Who, di), _), _), Ancestors), writeq(Ancestors), nl.
