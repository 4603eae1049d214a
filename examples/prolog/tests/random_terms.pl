% For SWI-Prolog: prints a program of random terms, to be read and written by both systems.

operators([
    op(700, xfx, is_a), op(200, xfy, of), op(650, yfx, <+>), op(100, fy, the), op(900, fx, please),
    op(150, yf, ?), op(450, xf, squared)
]).

term(0, Leaf) :- !, random_member(Leaf, [a, 'B c', [], {}, 0, 1, -1, 2.5, -0.5, +, *, mod, \+]).
term(Depth, Term) :-
    random_member(Name/Arity, [
        (+)/2, (-)/2, (*)/2, (^)/2, (**)/2, (=)/2, (mod)/2, (:)/2, (',')/2, (;)/2, (->)/2, (:-)/2,
        is_a/2, of/2, (<+>)/2, (-)/1, (+)/1, (\)/1, (\+)/1, (:-)/1, the/1, please/1, (?)/1, squared/1,
        f/1, g/2, {}/1, '[|]'/2
    ]),
    length(Arguments, Arity),
    maplist([Argument]>>(random(0, Depth, Less), term(Less, Argument)), Arguments),
    Term =.. [Name|Arguments].

main :-
    set_random(seed(1)),
    operators(Operators),
    forall(member(Operator, Operators), (format(":- ~q.~n", [Operator]), call(Operator))),
    forall((between(1, 3000, _), term(5, Term)), format("~q.~n", [t(Term)])),
    writeln("main :- t(Term), writeq(Term), write('    '), write_canonical(Term), nl, fail.\nmain.").
