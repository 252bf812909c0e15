from fibnim.kernel.automata.costs import has_adder as has_adder
