; reply_adds: reply(x) + reply(y) <= reply(x + y) <= reply(x) + reply(y) + 1
(set-logic QF_UFNIRA)
(declare-fun $x () Int)
(declare-fun $y () Int)
(declare-fun factor () Real)
(declare-fun reply (Int) Int)
; the premise
(assert (and (>= $x 1) (>= $y 1)))
; reply_of_factor(x)
(assert (and (>= factor (to_real 1)) (or (< $x 1) (= (reply $x) (to_int (* factor (to_real $x)))))))
; reply_of_factor(y)
(assert (and (>= factor (to_real 1)) (or (< $y 1) (= (reply $y) (to_int (* factor (to_real $y)))))))
; reply_of_factor(x + y)
(assert (and (>= factor (to_real 1)) (or (< (+ $x $y) 1) (= (reply (+ $x $y)) (to_int (* factor (to_real (+ $x $y))))))))
; deny the conclusion
(assert (not (and (<= (+ (reply $x) (reply $y)) (reply (+ $x $y))) (<= (reply (+ $x $y)) (+ (+ (reply $x) (reply $y)) 1)))))
(check-sat)
