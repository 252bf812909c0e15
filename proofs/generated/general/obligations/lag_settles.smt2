; lag_settles: start >= 1 and k + 1 - source(k) == lag
(set-logic QF_UFLIA)
(declare-fun $k () Int)
(declare-fun lag () Int)
(declare-fun source (Int) Int)
(declare-fun start () Int)
; the premise
(assert (>= $k (- start 1)))
; final_lag(k)
(assert (and (>= start 1) (= (- start (source (- start 1))) lag) (or (< $k 0) (<= (- (+ $k 1) (source $k)) (ite (>= $k (- start 1)) lag (- lag 1))))))
; lag_never_falls(start - 1, k)
(assert (or (not (and (<= 0 (- start 1)) (<= (- start 1) $k))) (<= (- (- start 1) (source (- start 1))) (- $k (source $k)))))
; deny the conclusion
(assert (not (and (>= start 1) (= (- (+ $k 1) (source $k)) lag))))
(check-sat)
