% All the ways to put eight queens on a board.

queens(Size, Rows) :- numlist(1, Size, Free), place(Free, [], Rows).

place([], Rows, Rows).
place(Free, Placed, Rows) :-
    select(Row, Free, Left),
    \+ attacks(Row, 1, Placed),
    place(Left, [Row|Placed], Rows).

attacks(Row, Distance, [Other|_]) :- abs(Row - Other) =:= Distance, !.
attacks(Row, Distance, [_|Others]) :- Further is Distance + 1, attacks(Row, Further, Others).

main :-
    findall(Rows, queens(8, Rows), All),
    length(All, Count), write(Count), nl,
    forall(member(Rows, All), (write(Rows), nl)).
