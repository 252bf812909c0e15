import Fibnim.Automata.Guesses
import Fibnim.Automata.Tactic
import Fibnim.Automata.TakeAway
import Fibnim.Automata.Zeckendorf
import Fibnim.Games.Residues

/-!
# Deciding claims

A generated proof imports this. It writes its claim again as a `Pred`, which makes a `Plan`, and the
`automata` tactic finds a `Walk` for each step of that plan, for the kernel to check.
-/
