; certified-recurrence: not (k >= 10) or (k >= 0 and k - 1 >= 0 and k - 8 >= 0 and digit(k) == digit(k - 1) + digit(k - 8) and lag == 8 and start == 10)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 5 1))) (= (* (to_real 1) factor) (to_real 5))))
; certificate_is_sound(9, 8)
(assert (or (not (and (>= 9 0) (= (- (+ 9 1) (source 9)) 8) (= (- (+ (+ 9 8) 1) (source (+ 9 8))) 8) (or (= 9 0) (< (- 9 (source (- 9 1))) 8)))) (and (= lag 8) (= start (+ 9 1)))))
; computed in plain integers
(assert (= (source 9) 2))
; computed in plain integers
(assert (= (source 17) 10))
; computed in plain integers
(assert (> (source 8) 1))
; deny the conclusion
(assert (not (or (not (>= $k 10)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 8) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 8)))) (= lag 8) (= start 10)))))
(check-sat)
