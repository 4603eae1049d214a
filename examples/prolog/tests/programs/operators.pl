% Terms with mixed operators, each written with them and then without.

t(1 + 2 * 3).
t((1 + 2) * 3).
t(1 - 2 - 3).
t(1 - (2 - 3)).
t(2 ^ 3 ^ 4).
t((2 ^ 3) ^ 4).
t(2 ** 3 * 4).
t(2 ** -1).
t(2 ^ - a).
t(1 * 2 / 3 // 4 mod 5 rem 6).
t(a mod (b + c)).
t((a + b) mod c).
t(f(a) mod g(b)).
t(1 << 2 + 3 >> 4).
t(a /\ b \/ c xor d).
t(\ a /\ \ b).
t(-1).
t(- 1).
t(-(1)).
t(-(-1)).
t(- - 1).
t(- - a).
t(-(-(a))).
t(-a ^ 2).
t(-1 ^ 2).
t((- 1) ^ 2).
t(- (1 + 2)).
t(-(1, 2)).
t(- (1, 2)).
t(1 - -1).
t(1 -1).
t(1-(-(1))).
t(a - (-1.5)).
t(a * - b + c).
t(+ a - + 1).
t(- [a]).
t(- {a}).
t(- f(x) * y).
t(a = b).
t(a + 1 =:= b * 2).
t((a = b) = c).
t(a = (b \= c)).
t(x is -1 + y).
t(x is [1]).
t(f(x) =.. [f|x]).
t(a @=< b - c).
t(\+ a).
t(\+ a = b).
t(\+ \+ a).
t(\+ (a, b)).
t((\+ a) = b).
t(a = (\+ b)).
t((a, b, c)).
t(((a, b), c)).
t((a ; b, c)).
t(((a ; b), c)).
t((a -> b ; c -> d ; e)).
t(((a -> b) -> c)).
t((a :- b, \+ c ; d)).
t(((a :- b) :- c)).
t((:- dynamic a/1, b/2)).
t((?- a, b)).
t((a --> b, {c}, [d])).
t((a | b, c)).
t(a : b : c + d).
t(f((a, b), (c :- d), (e ; f))).
t(f(a = b, \+ c, - d)).
t([a + b, (c, d), - e | f * g]).
t([[], [[]], {}, {a, b}, {a :- b}]).
t('[|]'(a, '[|]'(b, []))).
t(f(+, -, *, ;, :-)).
t([-, +]).
t(- = a).
t(* = *).
t(- (-)).
t((-) - (-)).
t(\+ (mod)).
t(mod(a) + mod(a, b) + mod(a, b, c)).
t(=(a, b, c) = +(1)).
t(','(a, b) + ';'(c, d)).
t('hello world' + 'It''s' - 'a\nb\\' * '').
t('Abc'(',', '|', '.', '_x', aB_1, '1a', +-+, 'a+')).
t(0'a + 0x1F * 1.5e3 - 1.0e-7 / 1.0e20).
t(a/* a comment */+ % and another
  b).

:- op(700, xfx, [likes, ===>]), op(200, xfy, of), op(100, fy, the), op(900, fx, please).
:- op(150, yf, ?), op(400, xf, squared), op(650, yfx, 'and then').

t(ann likes bob).
t(ann likes the friend of the son of bob).
t((a likes b) likes c).
t(a + b ===> b + a).
t((a of b) of c ^ d).
t(the the end).
t(the (a + b)).
t(please ann likes bob).
t(please (please a)).
t((please a, \+ b)).
t(a ? ? + b ?).
t(- a ?).
t((- a) ?).
t((a + b) ? * c).
t(a ^ b squared + c).
t((a squared) squared).
t('and then'('and then'(a, b), c + d)).
t([the, of, squared]).

% One name for an infix and a postfix operator, and a standard one made looser.
:- op(300, yfx, ++), op(300, yf, ++), op(600, xfy, *).

t(a ++ b).
t(a ++).
t(a ++ b ++).
t(f(a ++, b ++ c)).
t(a ++ = b).
t(1 * 2 + 3 * 4).

:- op(400, yfx, *).

t(1 * 2 + 3 * 4).

main :- t(Term), writeq(Term), write('    '), write_canonical(Term), nl, fail.
main.
