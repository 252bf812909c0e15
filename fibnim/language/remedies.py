"""What to write in place of things that the claim language does not have."""

import ast

BY_SYNTAX: dict[type, str] = {
    ast.BitXor: "^ is ambiguous; write a**b for a power, or xor(a, b)",
    ast.Div: "/ is not in the language; write // to round down, or multiply both sides",
    ast.In: "`in` cannot be chained; write n in (1, 2, 5) on its own",
    ast.NotIn: "`not in` cannot be chained; write n not in (1, 2, 5) on its own",
    ast.Is: "write == to compare, n % 2 == 0 for even and n % 2 == 1 for odd",
    ast.IsNot: "write != to compare, n % 2 == 0 for even and n % 2 == 1 for odd",
    ast.Attribute: "attribute access is not in the language; use its functions",
    ast.Tuple: "a comma stands only between arguments; write a large number as 1_000_000",
}
OTHER_SYNTAX = (
    "this is not in the language, which has integers, arithmetic, comparisons and functions"
)
_LOGARITHM = "for n <= 2**k compare with the power itself; index(largest(n)) is a numeral's length"
BY_FUNCTION = {
    **dict.fromkeys(("log", "log2", "log10", "ln", "lg"), f"numbers are whole, so {_LOGARITHM}"),
    "sqrt": "isqrt(x) is the square root, rounded down",
    "ceil": "-(-a // b) rounds a quotient up",
    "NOT": "write not p",
    "mod": "write a % b",
    "pow": "write a**b",
    "len": "count with sum(1 for i in range(n) if ...)",
    "factorial": "define it: --define 'factorial(n) = 1 if n == 0 else n * factorial(n - 1)'",
    **dict.fromkeys(("range", "count"), "it stands only after `for NAME in`"),
}
MIXED_CHAIN = (
    "this chain compares true or false with a number; bracket a comparison, as in p == (a <= b)"
)
