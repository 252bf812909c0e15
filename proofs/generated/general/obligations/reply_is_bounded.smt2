; reply_is_bounded: reply(t) < (reply(1) + 1) * t
(set-logic QF_UFNIA)
(declare-fun $t () Int)
(declare-fun reply (Int) Int)
; the premise
(assert (>= $t 1))
; reply_adds(t - 1, 1)
(assert (or (not (and (>= (- $t 1) 1) (>= 1 1))) (and (<= (+ (reply (- $t 1)) (reply 1)) (reply (+ (- $t 1) 1))) (<= (reply (+ (- $t 1) 1)) (+ (+ (reply (- $t 1)) (reply 1)) 1)))))
; hypothesis(t - 1)
(assert (or (not (> $t 1)) (or (not (>= (- $t 1) 1)) (< (reply (- $t 1)) (* (+ (reply 1) 1) (- $t 1))))))
; deny the conclusion
(assert (not (< (reply $t) (* (+ (reply 1) 1) $t))))
(check-sat)
