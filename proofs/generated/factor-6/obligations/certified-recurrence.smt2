; certified-recurrence: not (k >= 18) or (k >= 0 and k - 1 >= 0 and k - 11 >= 0 and digit(k) == digit(k - 1) + digit(k - 11) and lag == 11 and start == 18)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 6 1))) (= (* (to_real 1) factor) (to_real 6))))
; certificate_is_sound(17, 11)
(assert (or (not (and (>= 17 0) (= (- (+ 17 1) (source 17)) 11) (= (- (+ (+ 17 11) 1) (source (+ 17 11))) 11) (or (= 17 0) (< (- 17 (source (- 17 1))) 11)))) (and (= lag 11) (= start (+ 17 1)))))
; computed in plain integers
(assert (= (source 17) 7))
; computed in plain integers
(assert (= (source 28) 18))
; computed in plain integers
(assert (> (source 16) 6))
; deny the conclusion
(assert (not (or (not (>= $k 18)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 11) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 11)))) (= lag 11) (= start 18)))))
(check-sat)
