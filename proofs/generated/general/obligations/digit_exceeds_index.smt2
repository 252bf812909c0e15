; digit_exceeds_index: digit(k) > k
(set-logic QF_UFLIA)
(declare-fun $k () Int)
(declare-fun digit (Int) Int)
(declare-fun reply (Int) Int)
(declare-fun source (Int) Int)
; the premise
(assert (>= $k 0))
; first_digit()
(assert (= (digit 0) 1))
; next_digit(k - 1)
(assert (or (not (>= (- $k 1) 0)) (and (and (<= 0 (source (- $k 1))) (<= (source (- $k 1)) (- $k 1))) (>= (reply (digit (source (- $k 1)))) (digit (- $k 1))) (= (digit (+ (- $k 1) 1)) (+ (digit (- $k 1)) (digit (source (- $k 1))))))))
; hypothesis(k - 1)
(assert (or (not (>= $k 1)) (or (not (>= (- $k 1) 0)) (> (digit (- $k 1)) (- $k 1)))))
; hypothesis(source(k - 1))
(assert (or (not (>= $k 1)) (or (not (>= (source (- $k 1)) 0)) (> (digit (source (- $k 1))) (source (- $k 1))))))
; deny the conclusion
(assert (not (> (digit $k) $k)))
(check-sat)
