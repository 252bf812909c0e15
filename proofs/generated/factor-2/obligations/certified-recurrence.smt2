; certified-recurrence: not (k >= 2) or (k >= 0 and k - 1 >= 0 and k - 2 >= 0 and digit(k) == digit(k - 1) + digit(k - 2) and lag == 2 and start == 2)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 2 1))) (= (* (to_real 1) factor) (to_real 2))))
; certificate_is_sound(1, 2)
(assert (or (not (and (>= 1 0) (= (- (+ 1 1) (source 1)) 2) (= (- (+ (+ 1 2) 1) (source (+ 1 2))) 2) (or (= 1 0) (< (- 1 (source (- 1 1))) 2)))) (and (= lag 2) (= start (+ 1 1)))))
; computed in plain integers
(assert (= (source 1) 0))
; computed in plain integers
(assert (= (source 3) 2))
; computed in plain integers
(assert (> (source 0) (- 1)))
; deny the conclusion
(assert (not (or (not (>= $k 2)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 2) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 2)))) (= lag 2) (= start 2)))))
(check-sat)
