; reply_never_falls: the induction on y is well founded
(set-logic QF_UFLIA)
(declare-fun $x () Int)
(declare-fun $y () Int)
(declare-fun reply (Int) Int)
; the premise
(assert (and (<= 1 $x) (<= $x $y)))
; rule_is_regular(y - 1)
(assert (or (not (>= (- $y 1) 1)) (and (<= (- $y 1) (reply (- $y 1))) (<= (reply (- $y 1)) (reply (+ (- $y 1) 1))))))
; deny that each use of the hypothesis descends
(assert (not (or (not (< $x $y)) (and (>= (- $y 1) 0) (< (- $y 1) $y)))))
(check-sat)
