; certified-recurrence: not (k >= 31) or (k >= 0 and k - 1 >= 0 and k - 17 >= 0 and digit(k) == digit(k - 1) + digit(k - 17) and lag == 17 and start == 31)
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
(assert (and (or (not (>= 1 1)) (= (reply 1) (* 8 1))) (= (* (to_real 1) factor) (to_real 8))))
; certificate_is_sound(30, 17)
(assert (or (not (and (>= 30 0) (= (- (+ 30 1) (source 30)) 17) (= (- (+ (+ 30 17) 1) (source (+ 30 17))) 17) (or (= 30 0) (< (- 30 (source (- 30 1))) 17)))) (and (= lag 17) (= start (+ 30 1)))))
; computed in plain integers
(assert (= (source 30) 14))
; computed in plain integers
(assert (= (source 47) 31))
; computed in plain integers
(assert (> (source 29) 13))
; deny the conclusion
(assert (not (or (not (>= $k 31)) (and (>= $k 0) (>= (- $k 1) 0) (>= (- $k 17) 0) (= (digit $k) (+ (digit (- $k 1)) (digit (- $k 17)))) (= lag 17) (= start 31)))))
(check-sat)
