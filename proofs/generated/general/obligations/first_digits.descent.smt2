; first_digits: the induction on k is well founded
(set-logic QF_UFLIA)
(declare-fun $k () Int)
(declare-fun digit (Int) Int)
(declare-fun reply (Int) Int)
(declare-fun source (Int) Int)
; the premise
(assert (and (<= 0 $k) (<= $k (reply 1))))
; first_digit()
(assert (= (digit 0) 1))
; next_digit(k - 1)
(assert (or (not (>= (- $k 1) 0)) (and (and (<= 0 (source (- $k 1))) (<= (source (- $k 1)) (- $k 1))) (>= (reply (digit (source (- $k 1)))) (digit (- $k 1))) (= (digit (+ (- $k 1) 1)) (+ (digit (- $k 1)) (digit (source (- $k 1))))))))
; next_digit(k)
(assert (or (not (>= $k 0)) (and (and (<= 0 (source $k)) (<= (source $k) $k)) (>= (reply (digit (source $k))) (digit $k)) (= (digit (+ $k 1)) (+ (digit $k) (digit (source $k)))))))
; below_source(0, k)
(assert (or (not (and (>= 0 0) (>= $k 0))) (= (< 0 (source $k)) (< (reply (digit 0)) (digit $k)))))
; deny that each use of the hypothesis descends
(assert (not (or (not (>= $k 1)) (and (>= (- $k 1) 0) (< (- $k 1) $k)))))
(check-sat)
