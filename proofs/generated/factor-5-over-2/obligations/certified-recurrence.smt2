; certified-recurrence: not (k >= 4) or (k >= 0 and k - 1 >= 0 and k - 3 >= 0 and digit(k) == digit(k - 1) + digit(k - 3) and lag == 3 and start == 4)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (div (* 5 1) 2))) (= (* (to_real 2) factor) (to_real 5))))
; certificate_is_sound(3, 3)
(assert (or (not (and (>= 3 0) (= (- (+ 3 1) (source 3)) 3) (= (- (+ (+ 3 3) 1) (source (+ 3 3))) 3) (or (= 3 0) (< (- 3 (source (- 3 1))) 3)))) (and (= lag 3) (= start (+ 3 1)))))
; computed in plain integers
(assert (= (source 3) 1))
; computed in plain integers
(assert (= (source 6) 4))
; computed in plain integers
(assert (> (source 2) 0))
; deny the conclusion
(assert (not (or (not (>= $k 4)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 3) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 3)))) (= lag 3) (= start 4)))))
(check-sat)
