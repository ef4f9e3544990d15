"""From a glyph to its LaTeX. Each entry is the LaTeX, then the characters and glyph names that mean it."""

from __future__ import annotations

import re
import unicodedata

from fontTools.agl import toUnicode

from proofs_check.manuscript.pdf import atoms
from proofs_check.manuscript.pdf.faces import Face, is_misnamed

_TABLE = {
    atoms.NAME: r"""
        \alpha α  \beta β  \gamma γ  \delta δ  \epsilon ϵ epsilon1  \varepsilon ε epsilon  \zeta ζ  \eta η  \theta θ
        \vartheta ϑ theta1  \iota ι  \kappa κ  \varkappa ϰ kappa1  \lambda λ  \mu μ µ  \nu ν  \xi ξ  \pi π
        \varpi ϖ pi1 omega1  \rho ρ  \varrho ϱ rho1  \sigma σ  \varsigma ς sigma1  \tau τ  \upsilon υ  \phi ϕ phi
        \varphi φ phi1  \chi χ  \psi ψ  \omega ω  \Gamma Γ  \Delta Δ ∆  \Theta Θ  \Lambda Λ  \Xi Ξ  \Pi Π  \Sigma Σ
        \Upsilon Υ ϒ  \Phi Φ  \Psi Ψ  \Omega Ω  \ell ℓ lscript  \hbar ℏ planckover2pi planckover2pi1  \wp ℘
        \partial ∂  \nabla ∇ nabla  \infty ∞  \emptyset ∅
        \aleph ℵ  \beth ℶ beth  \gimel ℷ gimel  \daleth ℸ daleth  \digamma ϝ Digamma
        \Re Rfractur  \Im Ifractur  \imath 𝚤  \jmath 𝚥
        \top ⊤ latticetop  \intercal ⊺ intercal transpose  \forall ∀  \exists ∃  \nexists ∄ notexistential nexists
        \neg ¬  \prime ′ prime  \prime\prime ″  \prime\prime\prime ‴  \triangle △ triangle  \sharp ♯ sharp
        \flat ♭ flat  \natural ♮ natural  \angle ∠  \complement ∁ complement
        \square □ ◻ square  \blacksquare ■ ∎ ◼ squaresolid blacksquare  g g1  y y1  v v1  w w1""",
    atoms.MARK: r""". .  , ,  ; ;  : : ∶ ratio  ! !  ? ?  \% %  \# #  \& &  \$ $  \dots … ⋯  \vdots ⋮ ellipsisvertical
        \ddots ⋱  / / ∕ ⁄ divisionslash  \text{-} - ‐  \text{--} – —  \text{'} ' ’ ‘  \text{''} " “ ”  \S §  \_ _""",
    atoms.SIGN: r"""
        + +  - − leftrightline  \pm ±  \mp ∓ minusplus  \times ×
        \cdot ⋅ · ∙  * * ∗  \div ÷  \star ⋆ star  \circ ∘ ◦ ° openbullet
        \bullet •  \oplus ⊕  \ominus ⊖ circleminus  \otimes ⊗  \odot ⊙ circledot  \oslash ⊘ circledivide  \cup ∪
        \cap ∩  \wedge ∧  \vee ∨  \setminus ∖ ⧵ backslash integerdivide  \dagger †  \ddagger ‡  \sqcup ⊔ unionsq
        \triangleright ▷ ⊳ triangleright  \triangleleft ◁ ⊲ triangleleft  \boxtimes ⊠ squaremultiply
        \diamond ⋄ diamondmath  \uplus ⊎ unionmulti""",
    atoms.RELATION: r"""
        = = Leftrightline  < <  > >  \le ≤ ⩽ ≦ lessorequalslant lessdblequal leqslant
        \ge ≥ ⩾ ≧ greaterorequalslant greaterdblequal geqslant
        \ne ≠ nequal
        \equiv ≡  \approx ≈  \sim ∼  \simeq ≃ similarequal  \cong ≅  \propto ∝
        \in ∈  \notin ∉ nelement  \ni ∋ owner  \subset ⊂  \supset ⊃  \subseteq ⊆  \supseteq ⊇  \subsetneq ⊊ subsetnoteql
        \ll ≪ lessmuch  \gg ≫ greatermuch  \prec ≺ precedes  \succ ≻ follows  \preceq ⪯ precedesequal
        \succeq ⪰ followsequal  \succsim ≿ followsorequal  \precsim ≾ precedesorequal  \succcurlyeq ≽ followsorcurly
        \preccurlyeq ≼ precedesorcurly  \lesssim ≲ lessorsimilar  \gtrsim ≳ greaterorsimilar  \asymp ≍ equivasymptotic
        \lessgtr ≶ lessorgreater  \gtrless ≷ greaterorless  \lesseqgtr ⋚ lessequalgreater  \gtreqless ⋛ greaterlessequal
        \lesseqqgtr ⪋ lessdbleqlgreater  \gtreqqless ⪌ greaterdbleqlless  \triangleq ≜ defines  := ≔ colonequal
        =: ≕  \doteq ≐
        \perp ⊥ ⟂  \to → ⟶  \leftarrow ← ⟵  \leftrightarrow ↔ ⟷  \implies ⇒ ⟹  \impliedby ⇐ ⟸  \iff ⇔ ⟺
        \mapsto ↦ ⟼  \mapstochar mapsto mapstochar uni21A6.endl  \uparrow ↑  \downarrow ↓  \nearrow ↗ arrownortheast
        \searrow ↘ arrowsoutheast  \rightrightarrows ⇉ dblarrowright  \therefore ∴  \because ∵ because
        \vdash ⊢ turnstileleft  \nleq ≰ notlessequal  \ngeq ≱ notgreaterequal  \nless ≮  \ngtr ≯
        \not uni0338 negationslash""",
    atoms.FENCE: r"""
        ( (  ) )  [ [  ] ]  \{ {  \} }  | | ∣ vextendsingle barex divides arrowvert
        \| ‖ ∥ bardbl vextenddouble bardblex parallel  \langle ⟨ 〈 〈 angbracketleft  \rangle ⟩ 〉 〉 angbracketright
        \lfloor ⌊ floorleft  \rfloor ⌋ floorright  \lceil ⌈ ceilingleft  \rceil ⌉ ceilingright""",
    atoms.OPERATOR: r"""
        \sum ∑  \prod ∏  \coprod ∐ coproduct  \int ∫  \iint ∬  \iiint ∭  \oint ∮ contintegral  \bigcup ⋃  \bigcap ⋂
        \bigvee ⋁  \bigwedge ⋀  \bigoplus ⨁  \bigotimes ⨂""",
    atoms.ROOT: r"\surd √ radicallow",
    atoms.ACCENT: r"""
        \hat ˆ ^ uni0302 circumflexcmb  \tilde ˜ ~ uni0303  \bar ¯ ˉ uni0304 uni0305  \dot ˙ uni0307 dotacc
        \ddot ¨ uni0308 ddotacc  \check ˇ uni030C
        \breve ˘ uni0306  \acute ´ uni0301  \grave ` uni0300  \mathring ˚ uni030A  \vec uni20D7 vector vec
        \widehat hatwide hatwider hatwidest hat4 hat5 hat6
        \widetilde tildewide tildewider tildewidest tilde4 tilde5 tilde6""",
    # The LaTeX of a piece is a character, by which the whole bracket is known.
    atoms.PIECE: r"""
        ⎛ ⎛ parenlefttp  ⎝ ⎝ parenleftbt  ⎞ ⎞ parenrighttp  ⎠ ⎠ parenrightbt  ⎡ ⎡ bracketlefttp  ⎣ ⎣ bracketleftbt
        ⎤ ⎤ bracketrighttp  ⎦ ⎦ bracketrightbt  ⎧ ⎧ bracelefttp  ⎩ ⎩ braceleftbt  ⎨ ⎨ braceleftmid  ⎫ ⎫ bracerighttp
        ⎭ ⎭ bracerightbt  ⎬ ⎬ bracerightmid  ⎷ ⎷ radicalbt rootbot
        ⎪ ⎪ ⎜ ⎟ ⎢ ⎥ parenleftex parenrightex bracketleftex bracketrightex braceex
        ⎪ radicalvertex radicaltp roottop rootmod""",
    atoms.BRACE: r"""
        \underbrace ⏟ bracehtipupleft dcurly dcurlyleft  \overbrace ⏞ bracehtipdownleft ucurly ucurlyleft
        ⎯ bracehtipupright bracehtipdownright bracehext ucurlyright dcurlyright ucurlymid dcurlymid udcurlymod""",
}
_MEANINGS = {
    chr(int(key[3:], 16)) if re.fullmatch("uni[0-9A-F]{4}", key) else key: (entry.split()[0], kind)
    for kind, text in _TABLE.items()
    for entry in re.split(r"\s{2,}", text.strip())
    for key in entry.split()[1:]
}
_SIZE = re.compile(r"(?:[bB]igg?|BBig|text|display|(?<=tp|bt|ex)A)$")
_LARGE = {r"\cup": r"\bigcup", r"\cap": r"\bigcap", r"\vee": r"\bigvee", r"\wedge": r"\bigwedge"}
_LARGE |= {r"\oplus": r"\bigoplus", r"\otimes": r"\bigotimes"}
_ALPHABETS = {
    "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "FRAKTUR": r"\mathfrak", "BLACK-LETTER": r"\mathfrak",
    "MONOSPACE": r"\mathtt", "BOLD ITALIC": r"\boldsymbol", "BOLD": r"\mathbf", "SANS-SERIF": r"\mathsf",
}  # fmt: skip


def by_name(name: str, face: Face) -> tuple[str, str] | None:
    """The LaTeX and the kind of atom. A suffix such as `.alt1` or `Bigg` only says how large the glyph is."""
    character = toUnicode(name)
    if len(character) == 1 and character.isascii() and "." not in name and is_misnamed(character, face):
        return None
    if name in _MEANINGS or len(name) == 1:
        return by_character(name, face)
    if name in ("dotlessi", "dotlessj") and face.alphabet == "":
        return rf"\{name[-1]}math", atoms.NAME
    if re.fullmatch("bb[A-Zk]", name):
        return rf"\mathbb{{{name[2]}}}", atoms.NAME
    if name.endswith(".not"):
        return None
    stem = _SIZE.sub("", name.partition(".")[0]).removesuffix("oldstyle")
    found = by_character(stem if stem in _MEANINGS else toUnicode(stem), face)
    if found and found[1] == atoms.SIGN and re.search(r"text|display|\.big", name):
        return (_LARGE[found[0]], atoms.OPERATOR) if found[0] in _LARGE else None
    return found


def by_character(text: str, face: Face) -> tuple[str, str] | None:
    text = unicodedata.normalize("NFC", text)
    if text in _MEANINGS:
        tex, kind = _MEANINGS[text]
        return (rf"\boldsymbol{{{tex}}}" if face.bold and kind == atoms.NAME else tex), kind
    if text.isascii() and text.isalnum():
        return _plain(text, face)
    if len(text) == 2 and text[1] == "\u0338" and (negated := _MEANINGS.get(text[0])):
        return rf"\not{negated[0]}", atoms.RELATION
    if len(text) != 1:
        return None
    steps = unicodedata.decomposition(text).split()
    if steps[:1] == ["<font>"]:
        return _styled(chr(int(steps[1], 16)), unicodedata.name(text), face)
    if face.alphabet is None and text.isalpha() and "GREEK" not in unicodedata.name(text, ""):
        return (unicodedata.normalize("NFKC", text), atoms.WORD) if text != "ı" else ("i", atoms.WORD)
    return None


def _plain(text: str, face: Face) -> tuple[str, str]:
    if text.isdigit() and face.alphabet in (None, "") and not face.bold:
        return text, atoms.DIGIT
    if text.isdigit():
        return (face.alphabet or r"\mathbf") + f"{{{text}}}", atoms.DIGIT
    if face.alphabet is None:
        return text, atoms.WORD
    tex = f"{face.alphabet}{{{text}}}" if face.alphabet else text
    return (rf"\boldsymbol{{{tex}}}" if face.bold else tex), atoms.NAME


def _styled(letter: str, description: str, face: Face) -> tuple[str, str] | None:
    """A letter of Unicode's mathematical alphabets."""
    tex = letter if letter.isascii() else _MEANINGS.get(letter, ("",))[0]
    command = next((command for style, command in _ALPHABETS.items() if style in description), "")
    if command == r"\mathsf" and "ITALIC" in description:
        command = ""
    if command == r"\mathbf" and not letter.isascii():
        command = r"\boldsymbol"
    styled = f"{command}{{{tex}}}" if command else tex
    is_bold_too = ("BOLD" in description or face.bold) and command not in (r"\mathbf", r"\boldsymbol")
    return (rf"\boldsymbol{{{styled}}}" if is_bold_too else styled, atoms.NAME) if tex else None
