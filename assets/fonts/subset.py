"""Rebuilds the fonts beside this file from the npm packages inter-ui and @fontsource/stix-two-math.

Usage: python subset.py NODE_MODULES   (needs fonttools and brotli)
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

ASCII = "".join(map(chr, range(0x20, 0x7F)))
TEXT = ASCII + "⁻⁰¹²³⁴⁵⁶⁷⁸⁹×−–·′’“”…≈≥≤←→±√αβγδεθκλπστ"
ITALIC_LETTERS = "".join(map(chr, range(0x1D434, 0x1D468))) + "ℎ𝛼𝛽𝛾𝛿𝜀𝜃𝜅𝜆𝜋𝜎𝜏𝜇"
MATHS = "0123456789.,()[]|+=<>/ abegilmnorstx×−′…≈≥≤←→∑√∼" + ITALIC_LETTERS


def use_tabular_figures(font: TTFont) -> None:
    """A canvas cannot switch font features on, so the tabular digits become the default ones."""
    for table in font["cmap"].tables:
        for digit in map(ord, "0123456789"):
            table.cmap[digit] = table.cmap[digit].removesuffix(".tf") + ".tf"


def keep_one_size(font: TTFont) -> None:
    """Only the root sign is ever stretched."""
    variants, root = font["MATH"].table.MathVariants, font.getBestCmap()[ord("√")]
    variants.VertGlyphConstruction = [variants.VertGlyphConstruction[variants.VertGlyphCoverage.glyphs.index(root)]]
    variants.VertGlyphCoverage.glyphs = [root]
    variants.HorizGlyphConstruction, variants.HorizGlyphCoverage.glyphs = [], []


def write(font: TTFont, characters: str, features: list[str], name: str) -> None:
    subsetter = subset.Subsetter(subset.Options(layout_features=features, hinting=False, desubroutinize=True))
    subsetter.populate(text=characters)
    subsetter.subset(font)
    font.save(Path(__file__).with_name(name))


packages = Path(sys.argv[1])
for weight in ("Regular", "SemiBold"):
    inter = TTFont(packages / f"inter-ui/web/Inter-{weight}.woff2")
    use_tabular_figures(inter)
    write(inter, TEXT, ["kern"], f"text-{weight.lower()}.woff2")
stix = TTFont(packages / "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2")
keep_one_size(stix)
write(stix, MATHS, [], "maths.woff2")
