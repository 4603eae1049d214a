% The predicates that are written in Prolog. A program may define any of them anew, so none calls
% another: only itself, a built-in one, or a helper whose name starts with `$`.

halt :- halt(0).
not(Goal) :- \+ Goal.
ignore(Goal) :- ( call(Goal) -> true ; true ).
forall(Condition, Action) :- \+ ( call(Condition), \+ Action ).
repeat.
repeat :- repeat.

between(Low, High, N) :- integer(N), !, N >= Low, ( High == inf -> true ; N =< High ).
between(Low, High, N) :- '$between'(Low, High, N).
'$between'(Low, High, N) :-
    (   Low == High -> N = Low
    ;   ( High == inf -> true ; Low < High ),
        ( N = Low ; Next is Low + 1, '$between'(Next, High, N) )
    ).

assert(Clause) :- assertz(Clause).
retractall(Head) :- functor(Head, Name, Arity), '$dynamic'(Name, Arity), \+ ( retract((Head :- _)), fail ).
dynamic(Name/Arity) :- !, '$dynamic'(Name, Arity).
dynamic((First, Rest)) :- !, dynamic(First), dynamic(Rest).
dynamic([First|Rest]) :- !, dynamic(First), dynamic(Rest).
dynamic([]) :- !.
dynamic(Other) :- throw(error(type_error(predicate_indicator, Other), (dynamic)/1)).
discontiguous(_).
use_module(library(lists)).

compare(Order, A, B) :- ( A == B -> Order = (=) ; A @< B -> Order = (<) ; Order = (>) ).
arg(N, Term, Argument) :-
    ( var(N) -> functor(Term, _, Arity), '$between'(1, Arity, N) ; true ),
    '$arg'(N, Term, Argument).

append([], List, List).
append([X|Xs], List, [X|Rest]) :- append(Xs, List, Rest).
member(X, [First|Rest]) :- '$member'(Rest, First, X).
memberchk(X, [First|Rest]) :- '$member'(Rest, First, X), !.
'$member'(_, X, X).
'$member'([Next|Rest], _, X) :- '$member'(Rest, Next, X).
select(X, [X|Rest], Rest).
select(X, [Other|Xs], [Other|Rest]) :- select(X, Xs, Rest).
reverse(List, Reversed) :- '$reverse'(List, [], Reversed).
'$reverse'([], Reversed, Reversed).
'$reverse'([X|Xs], Done, Reversed) :- '$reverse'(Xs, [X|Done], Reversed).
is_list(List) :- nonvar(List), ( List = [_|Rest] -> is_list(Rest) ; List == [] ).
length(List, N) :- '$length'(List, 0, N).
'$length'([], Count, N) :- ( Count == N -> ! ; N = Count ).
'$length'([_|Rest], Count, N) :- ( var(N) -> true ; Count < N ), Next is Count + 1, '$length'(Rest, Next, N).
nth0(N, List, X) :- '$nth'(List, 0, N, X).
nth1(N, List, X) :- '$nth'(List, 1, N, X).
'$nth'([First|Rest], Here, N, X) :-
    ( Here == N -> X = First ; N = Here, X = First ; Next is Here + 1, '$nth'(Rest, Next, N, X) ).
last([X|Xs], Last) :- ( Xs = [], Last = X ; last(Xs, Last) ).
numlist(Low, High, List) :- Low =< High, findall(N, '$between'(Low, High, N), List).
sum_list(List, Sum) :- '$sum'(List, 0, Sum).
'$sum'([], Sum, Sum).
'$sum'([X|Xs], SoFar, Sum) :- Next is SoFar + X, '$sum'(Xs, Next, Sum).
maplist(_, []).
maplist(Goal, [X|Xs]) :- call(Goal, X), maplist(Goal, Xs).
maplist(_, [], []).
maplist(Goal, [X|Xs], [Y|Ys]) :- call(Goal, X, Y), maplist(Goal, Xs, Ys).

atom_length(Atom, N) :- atom_codes(Atom, Codes), '$length'(Codes, 0, N).
atom_chars(Atom, Chars) :-
    (   var(Atom) -> '$chars'(Codes, Chars), !, atom_codes(Atom, Codes)
    ;   atom_codes(Atom, Codes), '$chars'(Codes, Chars)
    ).
'$chars'([], []).
'$chars'([Code|Codes], [Char|Chars]) :- atom_codes(Char, [Code]), '$chars'(Codes, Chars).

nl :- write('\n').
print(Term) :- writeq(Term).
writeln(Term) :- write(Term), write('\n').
tab(N) :- Count is N, \+ ( '$between'(1, Count, _), write(' '), fail ).
