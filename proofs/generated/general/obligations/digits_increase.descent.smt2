; digits_increase: the induction on k is well founded
(set-logic QF_UFLIA)
(declare-fun $i () Int)
(declare-fun $k () Int)
(declare-fun digit (Int) Int)
(declare-fun reply (Int) Int)
(declare-fun source (Int) Int)
; the premise
(assert (and (<= 0 $i) (< $i $k)))
; next_digit(k - 1)
(assert (or (not (>= (- $k 1) 0)) (and (and (<= 0 (source (- $k 1))) (<= (source (- $k 1)) (- $k 1))) (>= (reply (digit (source (- $k 1)))) (digit (- $k 1))) (= (digit (+ (- $k 1) 1)) (+ (digit (- $k 1)) (digit (source (- $k 1))))))))
; digit_exceeds_index(source(k - 1))
(assert (or (not (>= (source (- $k 1)) 0)) (> (digit (source (- $k 1))) (source (- $k 1)))))
; deny that each use of the hypothesis descends
(assert (not (or (not (< $i (- $k 1))) (and (>= (- $k 1) 0) (< (- $k 1) $k)))))
(check-sat)
