; certificate_is_sound: lag == j and start == i + 1
(set-logic QF_UFLIA)
(declare-fun $i () Int)
(declare-fun $j () Int)
(declare-fun lag () Int)
(declare-fun source (Int) Int)
(declare-fun start () Int)
; the premise
(assert (and (>= $i 0) (= (- (+ $i 1) (source $i)) $j) (= (- (+ (+ $i $j) 1) (source (+ $i $j))) $j) (or (= $i 0) (< (- $i (source (- $i 1))) $j))))
; final_lag(i)
(assert (and (>= start 1) (= (- start (source (- start 1))) lag) (or (< $i 0) (<= (- (+ $i 1) (source $i)) (ite (>= $i (- start 1)) lag (- lag 1))))))
; window_holds_for_ever(i, j, start - 1)
(assert (or (not (and (and (<= 0 $i) (<= $i (- start 1))) (= (- (+ $i 1) (source $i)) $j) (= (- (+ (+ $i $j) 1) (source (+ $i $j))) $j))) (= (- (+ (- start 1) 1) (source (- start 1))) $j)))
; lag_never_falls(start - 1, i - 1)
(assert (or (not (and (<= 0 (- start 1)) (<= (- start 1) (- $i 1)))) (<= (- (- start 1) (source (- start 1))) (- (- $i 1) (source (- $i 1))))))
; deny the conclusion
(assert (not (and (= lag $j) (= start (+ $i 1)))))
(check-sat)
