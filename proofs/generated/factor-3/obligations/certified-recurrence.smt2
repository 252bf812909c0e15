; certified-recurrence: not (k >= 5) or (k >= 0 and k - 1 >= 0 and k - 4 >= 0 and digit(k) == digit(k - 1) + digit(k - 4) and lag == 4 and start == 5)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 3 1))) (= (* (to_real 1) factor) (to_real 3))))
; certificate_is_sound(4, 4)
(assert (or (not (and (>= 4 0) (= (- (+ 4 1) (source 4)) 4) (= (- (+ (+ 4 4) 1) (source (+ 4 4))) 4) (or (= 4 0) (< (- 4 (source (- 4 1))) 4)))) (and (= lag 4) (= start (+ 4 1)))))
; computed in plain integers
(assert (= (source 4) 1))
; computed in plain integers
(assert (= (source 8) 5))
; computed in plain integers
(assert (> (source 3) 0))
; deny the conclusion
(assert (not (or (not (>= $k 5)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 4) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 4)))) (= lag 4) (= start 5)))))
(check-sat)
