; certified-recurrence: not (k >= 12) or (k >= 0 and k - 1 >= 0 and k - 6 >= 0 and digit(k) == digit(k - 1) + digit(k - 6) and lag == 6 and start == 12)
(set-logic QF_UFLIRA)
(declare-fun $k () Int)
(declare-fun digit (Int) Int)
(declare-fun factor () Real)
(declare-fun lag () Int)
(declare-fun reply (Int) Int)
(declare-fun source (Int) Int)
(declare-fun start () Int)
; the premise
(assert (>= $k 0))
; recurrence(k)
(assert (or (not (>= $k start)) (and (and (>= $k lag) (>= lag 1)) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k lag)))))))
; this_rule(1)
(assert (and (or (not (>= 1 1)) (= (reply 1) (div (* 43 1) 11))) (= (* (to_real 11) factor) (to_real 43))))
; certificate_is_sound(11, 6)
(assert (or (not (and (>= 11 0) (= (- (+ 11 1) (source 11)) 6) (= (- (+ (+ 11 6) 1) (source (+ 11 6))) 6) (or (= 11 0) (< (- 11 (source (- 11 1))) 6)))) (and (= lag 6) (= start (+ 11 1)))))
; computed in plain integers
(assert (= (source 11) 6))
; computed in plain integers
(assert (= (source 17) 12))
; computed in plain integers
(assert (> (source 10) 5))
; deny the conclusion
(assert (not (or (not (>= $k 12)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 6) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 6)))) (= lag 6) (= start 12)))))
(check-sat)
