import Fibnim.Statement.TakeAway
import Fibnim.Statement.Digits

/-!
# What is proved

The files under `Statement/` define the games from their rules, define digits and numerals, and
state every theorem. They have no lemmas, and import only each other. Each `Statement.x` is proved
under the name `x`.
-/
