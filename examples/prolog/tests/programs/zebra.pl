% Who drinks water, and who owns the zebra? A house is h(Colour, Nation, Pet, Drink, Smoke).

left_of(A, B, [A, B|_]).
left_of(A, B, [_|Houses]) :- left_of(A, B, Houses).

beside(A, B, Houses) :- left_of(A, B, Houses) ; left_of(B, A, Houses).

street(Houses) :-
    Houses = [h(_, norwegian, _, _, _), _, h(_, _, _, milk, _), _, _],
    member(h(red, english, _, _, _), Houses),
    member(h(_, spanish, dog, _, _), Houses),
    member(h(green, _, _, coffee, _), Houses),
    member(h(_, ukrainian, _, tea, _), Houses),
    left_of(h(ivory, _, _, _, _), h(green, _, _, _, _), Houses),
    member(h(_, _, snails, _, 'Old Gold'), Houses),
    member(h(yellow, _, _, _, 'Kools'), Houses),
    beside(h(_, _, _, _, 'Chesterfield'), h(_, _, fox, _, _), Houses),
    beside(h(_, _, _, _, 'Kools'), h(_, _, horse, _, _), Houses),
    member(h(_, _, _, 'orange juice', 'Lucky Strike'), Houses),
    member(h(_, japanese, _, _, 'Parliament'), Houses),
    beside(h(_, norwegian, _, _, _), h(blue, _, _, _, _), Houses),
    member(h(_, _, zebra, _, _), Houses),
    member(h(_, _, _, water, _), Houses).

main :- street(Houses), member(House, Houses), writeq(House), nl, fail.
main.
