; certified-recurrence: not (k >= 9) or (k >= 0 and k - 1 >= 0 and k - 5 >= 0 and digit(k) == digit(k - 1) + digit(k - 5) and lag == 5 and start == 9)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (div (* 7 1) 2))) (= (* (to_real 2) factor) (to_real 7))))
; certificate_is_sound(8, 5)
(assert (or (not (and (>= 8 0) (= (- (+ 8 1) (source 8)) 5) (= (- (+ (+ 8 5) 1) (source (+ 8 5))) 5) (or (= 8 0) (< (- 8 (source (- 8 1))) 5)))) (and (= lag 5) (= start (+ 8 1)))))
; computed in plain integers
(assert (= (source 8) 4))
; computed in plain integers
(assert (= (source 13) 9))
; computed in plain integers
(assert (> (source 7) 3))
; deny the conclusion
(assert (not (or (not (>= $k 9)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 5) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 5)))) (= lag 5) (= start 9)))))
(check-sat)
