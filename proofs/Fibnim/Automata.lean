import Fibnim.Automata.Functions
import Fibnim.Automata.Tactic
