; opener-loses-on-digits: heap >= 0 and opener_wins(heap) == (not is_digit(heap))
(set-logic QF_UFLIA)
(declare-fun $heap () Int)
(declare-fun is_digit (Int) Bool)
(declare-fun opener_wins (Int) Bool)
; the premise
(assert (>= $heap 1))
; opener(heap)
(assert (or (not (>= $heap 0)) (= (opener_wins $heap) (and (>= $heap 1) (not (is_digit $heap))))))
; deny the conclusion
(assert (not (and (>= $heap 0) (= (opener_wins $heap) (not (is_digit $heap))))))
(check-sat)
