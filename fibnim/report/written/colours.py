"""The figures' colours, in the light and in the dark."""

PAPER, INK, BLUE, PALE, ORANGE = "#ffffff", "#1f2328", "#1f5fa8", "#d6e4f5", "#b84d00"
DARK_STYLE = "<style>@media (prefers-color-scheme:dark){"
INVERTED = DARK_STYLE + "svg{filter:invert(.92) hue-rotate(180deg)}}</style>"

_IN_THE_DARK = {
    PAPER: "#0d1117",
    INK: "#e6edf3",
    BLUE: "#79b8ff",
    PALE: "#22364f",
    ORANGE: "#ffa657",
}


def in_the_dark() -> str:
    """Matching on the light colours leaves a file as it is for tools that know no media queries."""
    rules = "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{colour}!important}}'
        for light, colour in _IN_THE_DARK.items()
        for paint in ("fill", "stroke")
    )
    return f"{DARK_STYLE}{rules}}}</style>"
