; scale: x * z <= y * z
(set-logic QF_NIA)
(declare-fun $x () Int)
(declare-fun $y () Int)
(declare-fun $z () Int)
; the premise
(assert (and (<= $x $y) (>= $z 0)))
; deny the conclusion
(assert (not (<= (* $x $z) (* $y $z))))
(check-sat)
