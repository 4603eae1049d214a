// A rule whose name has no letter.
words = word (_ word)*
word = [a-z]+
_ = " "+
