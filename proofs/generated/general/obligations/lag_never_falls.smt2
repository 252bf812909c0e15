; lag_never_falls: i - source(i) <= k - source(k)
(set-logic QF_UFLIA)
(declare-fun $i () Int)
(declare-fun $k () Int)
(declare-fun source (Int) Int)
; the premise
(assert (and (<= 0 $i) (<= $i $k)))
; source_steps_by_one(k - 1)
(assert (or (not (>= (- $k 1) 0)) (<= (source (+ (- $k 1) 1)) (+ (source (- $k 1)) 1))))
; hypothesis(i, k - 1)
(assert (or (not (< $i $k)) (or (not (and (<= 0 $i) (<= $i (- $k 1)))) (<= (- $i (source $i)) (- (- $k 1) (source (- $k 1)))))))
; deny the conclusion
(assert (not (<= (- $i (source $i)) (- $k (source $k)))))
(check-sat)
