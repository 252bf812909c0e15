; reply_to_one: reply(1) == floor(factor) and reply(1) >= 1
(set-logic QF_UFLIRA)
(declare-fun factor () Real)
(declare-fun reply (Int) Int)
; the premise
(assert true)
; reply_of_factor(1)
(assert (and (>= factor (to_real 1)) (or (< 1 1) (= (reply 1) (to_int (* factor (to_real 1)))))))
; deny the conclusion
(assert (not (and (= (reply 1) (to_int factor)) (>= (reply 1) 1))))
(check-sat)
