; certified-recurrence: not (k >= 1) or (k >= 0 and k - 1 >= 0 and digit(k) == digit(k - 1) + digit(k - 1) and lag == 1 and start == 1)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (div (* 3 1) 2))) (= (* (to_real 2) factor) (to_real 3))))
; certificate_is_sound(0, 1)
(assert (or (not (and (>= 0 0) (= (- (+ 0 1) (source 0)) 1) (= (- (+ (+ 0 1) 1) (source (+ 0 1))) 1) (or (= 0 0) (< (- 0 (source (- 0 1))) 1)))) (and (= lag 1) (= start (+ 0 1)))))
; computed in plain integers
(assert (= (source 0) 0))
; computed in plain integers
(assert (= (source 1) 1))
; deny the conclusion
(assert (not (or (not (>= $k 1)) (and (>= $k 0) (>= (- $k 1) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 1)))) (= lag 1) (= start 1)))))
(check-sat)
