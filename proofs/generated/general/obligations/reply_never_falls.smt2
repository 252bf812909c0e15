; reply_never_falls: reply(x) <= reply(y)
(set-logic QF_UFLIA)
(declare-fun $x () Int)
(declare-fun $y () Int)
(declare-fun reply (Int) Int)
; the premise
(assert (and (<= 1 $x) (<= $x $y)))
; rule_is_regular(y - 1)
(assert (or (not (>= (- $y 1) 1)) (and (<= (- $y 1) (reply (- $y 1))) (<= (reply (- $y 1)) (reply (+ (- $y 1) 1))))))
; hypothesis(x, y - 1)
(assert (or (not (< $x $y)) (or (not (and (<= 1 $x) (<= $x (- $y 1)))) (<= (reply $x) (reply (- $y 1))))))
; deny the conclusion
(assert (not (<= (reply $x) (reply $y))))
(check-sat)
