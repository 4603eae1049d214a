% Each case prints all the answers of a goal, or its error.

:- dynamic fact/1, counter/1.

first(X) :- member(X, [1, 2, 3]), !.
cut_in_branch(X) :- ( member(X, [1, 2]), ! ; X = 3 ).
cut_in_branch(4).
cut_in_condition(X) :- ( member(X, [1, 2]), !, X > 1 -> true ; X = no ).
cut_in_condition(last).
run_then(Goal, X) :- member(X, [1, 2]), ( Goal ; X = 2 ).
last(_, 'my own').

case(X, first(X)).
case(X, cut_in_branch(X)).
case(X, cut_in_condition(X)).
case(X, run_then(!, X)).
case(X, (member(X, [1, 2]), call(!))).
case(X, (Cut = !, member(X, [1, 2]), Cut)).
case(X, (member(X, [1, 2, 3]), \+ X = 2)).
case(X, ((member(X, [1, 2, 3]), X > 1 -> true))).
case(X, call(append([a]), [b], X)).
case(x, call((fail, 1))).
case(x, call(_)).
case(x, no_such_predicate(1)).
case(X, last([1], X)).
case(L, findall(X-Ys, (member(X, [1, 2]), findall(Y, between(X, 3, Y), Ys)), L)).
case(X, catch((member(X, [1, 2]), X > 1, throw(found(X))), found(X), true)).
case(X, catch(catch(throw(b), a, X = inner), b, X = outer)).
case(X, catch((catch(member(X, [1, 2]), _, X = wrong), throw(late)), late, X = right)).
case(X, catch((member(X, [1, 2]), ( X = 2 -> throw(again) ; true )), again, X = caught)).
case(X, (catch((Y = 1, throw(t)), t, true), ( var(Y) -> X = undone ; X = kept ))).
case(X, (assertz(fact(1)), assertz(fact(2)), asserta(fact(0)), fact(X))).
case(X, (fact(X), Y is X + 10, assertz(fact(Y)))).
case(X, (fact(X), ignore(retract(fact(12))))).
case(X, (retract(fact(X)), X >= 2, !)).
case(X, fact(X)).
case(X, (retractall(fact(_)), fact(X))).
case(B, (assertz((counter(X) :- X > 0, !)), retract((counter(1) :- B)))).
case(x, assertz(atom(_))).
case(x, assertz((foo :- 1))).
case(N/A, (member(T, [f(a, b), g, 1.5, [x]]), functor(T, N, A))).
case(T, (functor(T, f, 2), T = f(1, 2))).
case(x, functor(_, _, 1)).
case(N-X, arg(N, f(a, b), X)).
case(L, (member(T, [f(a, b), g, 7, 1 + 2]), T =.. L)).
case(T, (member(L, [[f, a], [g], [7]]), T =.. L)).
case(x, _ =.. [f|_]).
case(C, (copy_term(f(X, X, _), C), C = f(1, _, 2))).
case(x, unify_with_occurs_check(X, f(X))).
case(x, (X = f(X), Y = f(f(Y)), X = Y, X == Y)).
case(L, msort([b, 2, f(a), 1.0, 1, a, g(a, b), 'Z', f(b), 2, 0.5], L)).
case(L, sort([c, a, b, a], L)).
case(O, (member(A-B, [1-a, b-a, f(x)-f(x), f(_)-f(a)]), compare(O, A, B))).
case(L, (length(L, 2), L = [a, b])).
case(N, (length(_, N), N >= 2, !)).
case(N-X, nth1(N, [a, b], X)).
case(A-L, (atom_codes(A, [0'a, 0'\n, 0''', 0x41, 0o101, 0b1000001]), atom_chars(A, L))).
case(N, atom_length('héllo wörld', N)).
case(X, X is Expression) :- member(Expression, [
    1 + 2 * 3, 7 / 2, 8 / 2, -7 // 2, -7 mod 2, -7 rem 2, -7 div 2, 7 mod -2, 2 ** 10, 2 ** -1, 2 ^ 62,
    2 ** 0.5, 0 ^ 0, -1 ^ 5, 1 << 4, -16 >> 2, 5 /\ 3, 5 \/ 3, 5 xor 3, \ 5, min(1, 2.0), max(1, 2.0),
    abs(-3), sign(-2.5), sqrt(16), truncate(-2.7), round(2.5), ceiling(2.1), floor(-2.1), float(3),
    0.1 + 0.2, 1.0e10 * 1.0e10, 1 / 3.0e8, pi, exp(1), log(e), cos(0), -9223372036854775808,
    1 / 0, 1 mod 0, 1.5 // 2, foo + 1, bar(1), _ + 1, sqrt(-1), 1.0e308 * 10
]).
case(Test, (member(Test, [1 < 2, 2 =< 1, 1 =:= 1.0, 1 == 1.0, 1 =\= 2, 3 >= 3, a @< b, a \= a]), Test)).

main :-
    case(Template, Goal),
    catch(findall(Template, Goal, Answers), error(Error, _), Answers = Error),
    writeq(Answers), nl, fail.
main.
