; certified-recurrence: not (k >= 23) or (k >= 0 and k - 1 >= 0 and k - 14 >= 0 and digit(k) == digit(k - 1) + digit(k - 14) and lag == 14 and start == 23)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 7 1))) (= (* (to_real 1) factor) (to_real 7))))
; certificate_is_sound(22, 14)
(assert (or (not (and (>= 22 0) (= (- (+ 22 1) (source 22)) 14) (= (- (+ (+ 22 14) 1) (source (+ 22 14))) 14) (or (= 22 0) (< (- 22 (source (- 22 1))) 14)))) (and (= lag 14) (= start (+ 22 1)))))
; computed in plain integers
(assert (= (source 22) 9))
; computed in plain integers
(assert (= (source 36) 23))
; computed in plain integers
(assert (> (source 21) 8))
; deny the conclusion
(assert (not (or (not (>= $k 23)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 14) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 14)))) (= lag 14) (= start 23)))))
(check-sat)
