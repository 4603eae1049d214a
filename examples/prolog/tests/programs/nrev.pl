% Naive reverse: 496 inferences for a list of 30.

app([], List, List).
app([X|Xs], List, [X|Rest]) :- app(Xs, List, Rest).

nrev([], []).
nrev([X|Xs], Reversed) :- nrev(Xs, Rest), app(Rest, [X], Reversed).

bench(Times) :- numlist(1, 30, List), ( between(1, Times, _), nrev(List, _), fail ; true ).

main :-
    numlist(1, 30, List), nrev(List, Reversed), write(Reversed), nl,
    findall(Front-Back, app(Front, Back, [a, b, c]), Splits), write(Splits), nl.
