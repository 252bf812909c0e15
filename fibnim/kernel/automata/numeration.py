from fibnim.numerals.numeration import Numeration as Numeration
