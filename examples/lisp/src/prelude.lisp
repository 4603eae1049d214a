; The part of the language that is written in the language.

(define list (lambda items items))
(define not (lambda (value) (if value false true)))
(define empty? (lambda (items) (= items '())))
(define second (lambda (items) (first (rest items))))

(define map (lambda (f items)
  (if (empty? items) '() (cons (f (first items)) (map f (rest items))))))

; (let ((x 1) (y 2)) body) is ((lambda (x y) body) 1 2).
(define let (macro (bindings body)
  (cons (list 'lambda (map first bindings) body) (map second bindings))))

; (and a b c) is (if a (and b c) false).
(define and (macro tests
  (if (empty? tests) true
    (if (empty? (rest tests)) (first tests)
      (list 'if (first tests) (cons 'and (rest tests)) false)))))
