import Fibnim.Automata
import Fibnim.Catalogue
