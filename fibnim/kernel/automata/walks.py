from fibnim.kernel.automata.session import TooLargeToCheck as TooLargeToCheck
