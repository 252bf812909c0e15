; factor_is_regular: the induction on t is well founded
(set-logic QF_UFLIRA)
(declare-fun $t () Int)
(declare-fun factor () Real)
(declare-fun reply (Int) Int)
; the premise
(assert (>= $t 1))
; reply_to_one()
(assert (and (= (reply 1) (to_int factor)) (>= (reply 1) 1)))
; reply_adds(t - 1, 1)
(assert (or (not (and (>= (- $t 1) 1) (>= 1 1))) (and (<= (+ (reply (- $t 1)) (reply 1)) (reply (+ (- $t 1) 1))) (<= (reply (+ (- $t 1) 1)) (+ (+ (reply (- $t 1)) (reply 1)) 1)))))
; reply_adds(t, 1)
(assert (or (not (and (>= $t 1) (>= 1 1))) (and (<= (+ (reply $t) (reply 1)) (reply (+ $t 1))) (<= (reply (+ $t 1)) (+ (+ (reply $t) (reply 1)) 1)))))
; deny that each use of the hypothesis descends
(assert (not (or (not (> $t 1)) (and (>= (- $t 1) 0) (< (- $t 1) $t)))))
(check-sat)
