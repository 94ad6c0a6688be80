"""Typeset TeX as MathML, which browsers show with no script and no stylesheet."""

import re
from importlib.metadata import version

from math_core import LatexError, LatexToMathML

from .tex_macros import Macros, TexError

RENDERER = f"math-core {version('math-core')}"
STRIKE = "linear-gradient(to {} right,#0000 calc(50% - 1px),currentcolor,#0000 calc(50% + 1px))"
RISING, FALLING = STRIKE.format("bottom"), STRIKE.format("top")
ENCLOSURES = {
    "box": "border:0.06em solid currentcolor;padding:0.25em",
    "updiagonalstrike": f"background:{RISING}",
    "downdiagonalstrike": f"background:{FALLING}",
    "updiagonalstrike downdiagonalstrike": f"background:{RISING},{FALLING}",
}
# What the converter asks for. None of it can fetch anything, or move a formula far from its place.
DECLARATION = re.compile(
    r"""(text-align|justify-items):\s*[a-z-]+ | color:\s*\#\w+ | width:\s*(50|100)% | font-size:\s*\d{2,3}%
    | (padding|margin)(-[a-z]+)?:\s*-?\d(\.\d+)?(em)? | border(-[a-z]+)?:\s*0\.\d+em\ [a-z]+\ currentcolor""",
    re.VERBOSE,
)

_converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def to_mathml(tex: str, is_display: bool, macros: Macros) -> str | None:
    """Return a formula as MathML, or None if it cannot be read."""
    try:
        tex = macros.expand(tex)
        if re.search(r"\\tag\b", tex) and not re.search(r"\\begin\{(align|equation|gather)\*", tex):
            tex = _with_its_tag(tex)
        mathml = _converter.convert_with_local_state(tex.encode(errors="replace").decode(), displaystyle=is_display)
    except (TexError, LatexError):
        return None
    return _for_chromium(mathml)


def _for_chromium(mathml: str) -> str:
    """Return the MathML with boxes, strikes and overlines in a form that Chromium draws too."""
    overline = ">\N{COMBINING LOW LINE}</mo></mover>"
    mathml = mathml.replace(overline, f' style="padding-bottom:0.2em"{overline}')
    for notation, style in ENCLOSURES.items():
        mathml = mathml.replace(f'<menclose notation="{notation}">', f'<mrow style="{style}">')
    return re.sub("<menclose[^>]*>", "<mrow>", mathml).replace("</menclose>", "</mrow>")


def _with_its_tag(tex: str) -> str:
    """Return a tagged formula in an environment, since the converter takes a tag nowhere else."""
    tag = re.search(r"\\tag\b\s*\*?\{[^{}]*\}", tex)
    if tag:
        tex = tex.replace(tag[0], "", 1) + tag[0]
    return rf"\begin{{equation*}}{tex}\end{{equation*}}"


def harmless_style(style: str) -> str | None:
    """Return the declarations that lay out a formula, and no others."""
    declarations = [declaration.strip() for declaration in style.split(";")]
    return ";".join(d for d in declarations if DECLARATION.fullmatch(d) or d in ENCLOSURES.values()) or None
