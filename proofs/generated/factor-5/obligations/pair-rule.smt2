; pair-rule: heap >= 0 and cap >= 0 and heap >= 1 and wins(heap, cap) == (smallest(heap) <= cap)
(set-logic QF_UFLIA)
(declare-fun $cap () Int)
(declare-fun $heap () Int)
(declare-fun smallest (Int) Int)
(declare-fun wins (Int Int) Bool)
; the premise
(assert (and (>= $heap 1) (>= $cap 1)))
; pair_rule(heap, cap)
(assert (or (not (and (>= $heap 0) (>= $cap 0))) (= (wins $heap $cap) (and (>= $heap 1) (<= (smallest $heap) $cap)))))
; deny the conclusion
(assert (not (and (>= $heap 0) (>= $cap 0) (>= $heap 1) (= (wins $heap $cap) (<= (smallest $heap) $cap)))))
(check-sat)
