; lag_never_falls: the induction on k is well founded
(set-logic QF_UFLIA)
(declare-fun $i () Int)
(declare-fun $k () Int)
(declare-fun source (Int) Int)
; the premise
(assert (and (<= 0 $i) (<= $i $k)))
; source_steps_by_one(k - 1)
(assert (or (not (>= (- $k 1) 0)) (<= (source (+ (- $k 1) 1)) (+ (source (- $k 1)) 1))))
; deny that each use of the hypothesis descends
(assert (not (or (not (< $i $k)) (and (>= (- $k 1) 0) (< (- $k 1) $k)))))
(check-sat)
