"""What the words before a formula say of it: that it is derived, posited, approximate, or a first-order condition."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import IntEnum

from proofs_check.manuscript.lexing import PARAGRAPH
from proofs_check.scanner.reading.connectives import only_connect

MAX_CONTEXT = 400


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{text})", re.IGNORECASE)


_DERIVED = _pattern(
    r"yield|gives?\b|giving|get\b|obtain|impl(y|ie)|so\b|thus|hence|therefore|then\b|rewrit|rearrang|substitut|plug|"
    r"simplif|combin|becomes?|follows|solv|reduces?|differentiat|multipl[yi](ing|ed)?\b|divid(e|ing)\b|equivalent|"
    r"we (have|find|see|arrive|conclude|deduce|infer|can)|lead(s|ing)? to|using|collect|expand|tak(e|ing) |that is|"
    r"i\.e\.|or\s*,?\s*$|deriv|comput|calculat|verif|results? in|consequently|insert|express|written|because|since|"
    r"evaluat|iterat|integrat|equating|means|shows?\b|note that|observe|implies|iff|from REF|by REF|recall"
)
_POSITED = _pattern(
    r"let\b|defin(e|ing|ition:)|denot|suppos|assum(e|ing)\b|consider|conjectur|guess|postulat|specif(y|ied)|instead|"
    r"subject to|s\.t\.|where\s*$|normali[sz]|modif|replac|introduc|alternativ|if\b|whereas|otherwise|similarly|"
    r"analogous|likewise|wrong|incorrect|mistake"
)
_EQUATED = _pattern(
    r"equat(e|ing)\b|indifferen|in equilibrium|equal to|solves?\b|satisf(y|ies)|requires?\b|"
    r"only if|iff\b|condition\b"
)
_SCENE = re.compile(
    r"\s*(With|Without|Under|In an?) "
    r"(?!REF|this|these|that|respect|some|a little|(the|our) (above|same|definition))[a-z]"
)
_GOAL = _pattern(
    r"((want|need|wish|have|remains|suffices|enough|aim|goal is) to|must) (show|prove|verify|establish)"
    r"( that)?[\s,:]*$|we claim( that)?[\s,:]*$"
)
_RESTATED = _pattern(r"equivalent|rearrang|rewrit|reduces|amounts|that is|i\.e\.|or[\s,]*$")
_SINGULAR = _pattern(
    r"(fixed point|steady[- ]state|equilibrium|cutoff|threshold|root)( (?!function|polic|strateg)\w+)?\s+"
    r"(solves|satisfies|is (defined|determined) by)|indifferen|for some( date| period| type| agent)?[\s,]*$|"
    r"for the (winner|leader)"
)
_EITHER = _pattern(r"either\s*,?\s*$")
_APPROXIMATE = _pattern(
    r"approximat(?!\w* (posterior|distribution|densit|inference|famil|Bayes|model))|"
    r"to (first|second|leading)[- ]order\b(?! cond)|"
    r"lineari[sz]|taylor|first[- ]order (expansion|in)|neglect|ignor|roughly|dropping|negligib|"
    r"(for|is|are) (\w+ly )?(small|large)\b"
)
_CONDITION = _pattern(r"first[- ]order|F\.?O\.?N?\.?C|optimality condition|derivative.{0,60}(to|equal) zero")
_OPTIMUM = _pattern(r"ma?[xi]n?imi[sz]|best[- ]re|reaction|optimal|differentiat|with respect to")
_DENSITY = _pattern(r"densit|mass function|p\.?[dm]\.?f\b|(?<!cumulative )(probability )?distribution\b(?! function)")
_AT_POINT = _pattern(r"at (the|an?|this) (\w+ )?(optimum|maximum|minimum|point|threshold|cutoff|steady state)")
# Only a formula, such as `x > 1`, stands between the word and the display.
_RESTRICTED = _pattern(r"(if|when|whenever)\s*,?\s*(then|we have)?\s*$")
_PROPERTY = _pattern(r"idempoten|orthogonal|orthonormal|nilpotent|unitary|modulo|skew|antisymm|binary|indicator|dummy")
_ERROR_WORD = _pattern(r"mistake|wrong|incorrect|fallac")
_OTHER_BASE = _pattern(r"in (binary|octal|hexadecimal|base)\b|modulo")
_ERROR = r"(wrong|incorrect|false|invalid|absurd|not (true|correct|valid)|an? (\w+ )?(mistake|error|fallacy))\b"
_CALLED_WRONG_BEFORE = _pattern(
    r"(common|frequent|typical|classic|tempting) (mistake|error)|fallac|(wrong|incorrect|mistaken|erroneous)ly|"
    rf"it (is|would be) ({_ERROR}|tempting)|not the case that|"
    r"true or false|(find|spot) the (error|mistake)|student (claims|writes)"
)
_CALLED_WRONG_AFTER = re.compile(
    rf"[\s,.({PARAGRAPH}]*(but |however,? )?(which |this |that )?(is|would be) (\w+ly |of course )?{_ERROR}|"
    rf"[\s,.{PARAGRAPH}]*(but|however|unfortunately)\b[^.]{{0,40}}\b(this|that|it) does not (quite )?(work|make sense)",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(r"^[\s,.(]*(where|with|since|because|using|as|in which|here)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(rf"(?<![ei]\.[ge])(?<!\b[Ee]q)[.?]\s+(?=[A-Z])|{PARAGRAPH}")


class Stance(IntEnum):
    POSITED = 0
    NEUTRAL = 1
    DERIVED = 2


@dataclass(frozen=True)
class Cue:
    """`at_point` is for what holds at one value only, and `appeals` for a property that algebra does not know.

    A formula is `disowned` if the words call it wrong, or give its numerals another meaning. It is `connected` if they
    do nothing but lead to it from the display before, an `option` after "either", and `equated` if they set two things
    equal, as in an indifference condition. They set a scene if they open like "Under duopoly".
    A `goal` is yet to be shown, and what is `singular` picks out one value of its argument or index.
    """

    stance: Stance = Stance.NEUTRAL
    approximate: bool = False
    optimum: bool = False
    cited: tuple[str, ...] = ()
    density: bool = False
    at_point: bool = False
    restricted: bool = False
    appeals: bool = False
    disowned: bool = False
    connected: bool = False
    option: bool = False
    equated: bool = False
    sets_scene: bool = False
    goal: bool = False
    singular: bool = False


def cue(prose: str, cited: tuple[str, ...], earlier: Cue) -> Cue:
    """`earlier` is the cue of the display before, which a bare `and` carries over."""
    prose = prose[-MAX_CONTEXT:].rstrip(PARAGRAPH + " ")
    if re.fullmatch(rf"[\s,{PARAGRAPH}]*(and)?[\s,]*", prose):
        return replace(earlier, connected="and" not in prose)
    if earlier.option and re.fullmatch(rf"[\s,{PARAGRAPH}]*or[\s,]*", prose):
        return Cue(Stance.POSITED, option=True)
    sentence = next((part for part in reversed(_SENTENCE_END.split(prose)) if re.search("[a-z]{2}", part)), "")
    derived, posited = ([match.end() for match in words.finditer(sentence)] for words in (_DERIVED, _POSITED))
    stance = Stance.NEUTRAL
    if derived or posited:
        stance = Stance.DERIVED if max(derived, default=0) > max(posited, default=0) else Stance.POSITED
    if stance == Stance.POSITED and prose.endswith("."):
        stance = Stance.NEUTRAL
    is_condition = bool(_CONDITION.search(prose[-200:]))
    if _CONDITION.search(sentence) and stance == Stance.NEUTRAL:
        stance = Stance.DERIVED
    optimum = is_condition or (stance > Stance.POSITED and bool(_OPTIMUM.search(sentence)))
    approximate, density, at_point, restricted, appeals = (
        bool(words.search(prose[-200:])) for words in (_APPROXIMATE, _DENSITY, _AT_POINT, _RESTRICTED, _PROPERTY)
    )
    appeals = appeals or bool(_ERROR_WORD.search(prose[-200:].rpartition(PARAGRAPH)[2]))
    disowned = bool(
        _CALLED_WRONG_BEFORE.search(prose[-60:])
        or _CALLED_WRONG_BEFORE.search(sentence)
        or _OTHER_BASE.search(sentence)
    )
    found = Cue(stance, approximate, optimum, cited, density, at_point, restricted, appeals, disowned)
    goal = bool(_GOAL.search(sentence) or (earlier.goal and _RESTATED.search(sentence)))
    found = replace(found, goal=goal, singular=bool(_SINGULAR.search(sentence)))
    option, equated = (bool(words.search(sentence)) for words in (_EITHER, _EQUATED))
    return replace(
        found, connected=only_connect(prose), option=option, equated=equated, sets_scene=bool(_SCENE.match(sentence))
    )


def disowns(prose: str) -> bool:
    """Whether these words, just after a formula, call it wrong."""
    return bool(_CALLED_WRONG_AFTER.match(prose[:MAX_CONTEXT]))


def explains(prose: str) -> bool:
    """Whether these words, just after a display, open an explanation of it."""
    return bool(_EXPLAINS.match(prose.replace(PARAGRAPH, " "))) and not ends_sentence(prose.lstrip(PARAGRAPH + " ."))


def defines(prose: str) -> bool:
    return bool(_POSITED.search(prose[-40:]))


def ends_sentence(prose: str) -> bool:
    return bool(_SENTENCE_END.search(prose))
