; certified-recurrence: not (k >= 8) or (k >= 0 and k - 1 >= 0 and k - 6 >= 0 and digit(k) == digit(k - 1) + digit(k - 6) and lag == 6 and start == 8)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 4 1))) (= (* (to_real 1) factor) (to_real 4))))
; certificate_is_sound(7, 6)
(assert (or (not (and (>= 7 0) (= (- (+ 7 1) (source 7)) 6) (= (- (+ (+ 7 6) 1) (source (+ 7 6))) 6) (or (= 7 0) (< (- 7 (source (- 7 1))) 6)))) (and (= lag 6) (= start (+ 7 1)))))
; computed in plain integers
(assert (= (source 7) 2))
; computed in plain integers
(assert (= (source 13) 8))
; computed in plain integers
(assert (> (source 6) 1))
; deny the conclusion
(assert (not (or (not (>= $k 8)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 6) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 6)))) (= lag 6) (= start 8)))))
(check-sat)
