"""What a paper's words say of its probability: which notation is standard, which laws hold, what is independent."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, standard
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.reading import domains, independence
from proofs_check.scanner.reading.customs import Customs, Domain, StatedLaw
from proofs_check.scanner.reading.items import spell, split
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.reading.statements import Statement
from symbolic import tree as t
from symbolic.latex.vocabulary import GREEK
from symbolic.tree import Call, Expr, Var

# For how many displays a stated law or independence is taken to hold, and a law that has no symbols to know it by.
REACH, NUMERIC_REACH = 15, 3
MAX_GROUPS = 5
_FAMILIES = {
    name: family
    for family, names in {
        "N": "N Normal",
        "Gamma": "Gam Gamma Ga",
        "Exp": "Exp Exponential Expo",
        "Beta": "Bet Beta",
        "U": "U Unif Uniform",
        "Binomial": "Bin Binom Binomial",
        "Poisson": "Poiss Pois Poisson Poi",
        "Bernoulli": "Bern Ber Bernoulli",
    }.items()
    for name in names.split()
}
_NAME = re.compile(r"(?:\\math(?:rm|cal|sf)\{(\w+)\}|(\w))(?:¦1)?")
_BETA = re.compile(r"[Bb]eta[- ](function|distribut|densit|prior|binomial)")
_NORMAL = re.compile(r"standard normal|[Pp]robit|(normal|Gaussian) (cumulative|c\.?d\.?f|CDF|distribution function)")
_ENTROPY = re.compile(r"[Ee]ntrop|[Mm]utual information|Kullback|KL|ELBO|free energy")
_DENSITY = re.compile(r"densit|p\.?d\.?f|PDF")
_CALLED_DENSITY = re.compile(r"(densit(y|ies)|p\.?[dm]\.?f\.?|P[DM]F|mass|distribution)( functions?)?\W*$")
_IS_DENSITY = re.compile(
    r"\s*(is|be|denotes?) (an?|the) ([\w-]+ ){0,2}(density|distribution(?! function)|p\.?[dm]\.?f)"
)
_NO_DENSITY = re.compile(r"cumulative|un-?normali[sz]ed|improper|population|spectral|energy|charge|not normali[sz]ed")
_CONTINUOUS, _DISCRETE = (
    re.compile(r"continuous(ly)? (\w+ )?(random|distrib|variable|c\.?d\.?f)|(is|are) continuous|densit|atomless"),
    re.compile(r"discrete|mass (function|point)|\batoms?\b|Poisson|[Bb]inomial|Bernoulli|integer[- ]valued"),
)
_DESCRIBED = re.compile(r"\s*(?:(?:is|be|denotes?) |(?=the))((?:an?|the|steady) [^.$]{0,80})")
# What the words must say of a letter, if they describe it at all, for it to keep its customary meaning.
_CUSTOMARY = {
    r"(\\mathrm\{)?B\}?": r"[Bb]eta",
    r"\\[Pp]hi": r"[Nn]ormal|Gauss",
    r"\\bar\{.*": r"mean|average",
    r"[FGH]": r"distribut|c\.?d\.?f|CDF|antideriv|primitive|integral",
    r"[fgh]": r"densit|p\.?d\.?f|PDF|derivative",
}
_DOT_PRODUCT = re.compile(r"dot product|(standard|usual|Euclidean|canonical) (inner|scalar) product")
_OTHER_PRODUCT = re.compile(r"(weighted|another|new) (inner|scalar) product|Hermitian|complex (vector|number|conj)")
_BY_MEAN = re.compile(r"[\s,]*(\w+,? ){0,4}with (mean|scale)\b")
_ALTERED = re.compile(r"[\s,]*([a-z]+,? ){0,3}(truncated|censored|conditional|given(?! by)|restricted)\b")
_ON, _SUPPORT = re.compile(r"\b(on|over|support|interval)\s*$"), re.compile(r"distribut|support|densit|drawn|c\.?d\.?f")


class Glossary:
    """`prose` holds the words before each formula."""

    def __init__(self, found: Sequence[Statement], prose: Sequence[str]) -> None:
        self._prose, words = prose, " ".join(prose)
        self._functions = {"B": standard.BETA, r"\mathrm{B}": standard.BETA} if _BETA.search(words) else {}
        if _NORMAL.search(words) and not any(r"\Phi" in _marked_letters(each) for each in found):
            self._functions |= {r"\Phi": standard.NORMAL_CDF, r"\phi": standard.NORMAL_PDF}
        reserved = frozenset(_reserved(found, prose))
        self._functions = {name: kind for name, kind in self._functions.items() if name not in reserved}
        self._prose, self._is_scaled = prose, "scale" in words and not re.search(r"\brate\b", words)
        self._speaks_of_chance = bool(re.search(r"distribut|densit|random|probit|beta function", words, re.IGNORECASE))
        is_continuous = bool(_CONTINUOUS.search(words)) and not _DISCRETE.search(words)
        supports = tuple(dict.fromkeys(ends for each in found if (ends := _support_named(each, prose))))
        densities = frozenset(name for each in found if (name := _density_named(each, prose)))
        self._customs = Customs(
            bool(_ENTROPY.search(words)),
            bool(_DENSITY.search(words)),
            is_continuous,
            densities,
            supports,
            reserved=reserved,
            has_dot_product=bool(_DOT_PRODUCT.search(words)) and not _OTHER_PRODUCT.search(words),
        )
        self._independent = list(independence.groups(found, prose))
        self._domains = [(each, domain) for each in found for domain in domains.stated(each, prose)]

    def annotate(self, links: Sequence[Link]) -> None:
        """Marks the standard notation in the links, and gives each the customs in force."""
        laws: dict[Expr | None, tuple[StatedLaw, Link]] = {}
        groups: list[tuple[independence.Group, Link]] = []
        ranges: dict[str, tuple[Domain, Link]] = {}
        pending, unplaced = self._independent[::-1], self._domains[::-1]
        varying: tuple[Expr, ...] = ()
        for link in links:
            left = link.readings[0].left
            while pending and pending[-1].first <= link.display:
                groups = [*groups[-MAX_GROUPS:], (pending.pop(), link)]
            while unplaced and unplaced[-1][0].display <= link.display:
                each, domain = unplaced.pop()
                # A bound that is a step of its own is no range for that step.
                is_step = not each.aside and not each.qualifier and link.relation != "="
                ranges |= {domain.name: (domain, link)} if each.formula.section == link.section and not is_step else {}
            # Another regime has other laws, and a variable that is defined by another depends on it.
            if link.cue.sets_scene:
                laws = {v: own for v, own in laws.items() if own[1].cue.sets_scene and _reaches(own[1], link, 1)}
            groups = [own for own in groups if not _ties(link, own[0].letters)]
            if link.relation == r"\sim":
                # A law that is not understood still ends the one before it, and one whose parameter it describes.
                laws = {v: own for v, own in laws.items() if v != left and left not in list(t.walk(*own[0].parameters))}
                laws |= {left: (law, link)} if (law := self._law(link, laws)) else {}
            if link.aside:
                continue
            varying = varying if link.rank else _varying(left, "ikelihood" in self._prose[link.display][-200:])
            ranges = {name: own for name, own in ranges.items() if _reaches(own[1], link, NUMERIC_REACH)}
            held = (g.letters for g, at in groups if _reaches(at, link, REACH) and link.display <= g.last)
            link.customs = replace(
                self._customs,
                laws=tuple(law for law, at in laws.values() if _reaches(at, link, _reach_of(law))),
                independent=tuple(dict.fromkeys(held)),
                varying=varying if link.relation == r"\propto" else (),
                domains=tuple(
                    d._replace(is_fresh=link.position == at.position + at.aside) for d, at in ranges.values()
                ),
            )
        for link in links if self._speaks_of_chance else ():
            link.head = self._marked_side(link.head)
            link.readings = tuple(
                replace(each, left=self._marked_side(each.left), right=self._marked_side(each.right))
                for each in link.readings
            )

    def _marked_side(self, side: Expr | None) -> Expr | None:
        is_marked = side and any(self._marked(part) is not part for part in atoms.parts_of(side))
        return t.rewrite(side, self._marked) if side and is_marked else side

    def _marked(self, node: Any) -> Any:
        if not isinstance(node, Call) or len(node.args) > 3 or set(node.parameters) != {atoms.ARGUMENT}:
            return node
        kind = self._functions.get(node.name, "")
        if kind and len(node.args) == 1 + (kind == standard.BETA) and not is_matrix(t.Add(node.args)):
            return standard.marked(node, kind)
        family = self._family(node, node.args[1:]) if len(node.name) > 3 and not is_matrix(node.args[0]) else None
        return standard.marked(node, family) if family else node

    def _family(self, call: Call, parameters: Sequence[Expr]) -> str | None:
        """Only if the parameters are numbers whose roles are clear."""
        name = _NAME.fullmatch(call.name)
        family = _FAMILIES.get(name[1] or name[2]) if name and not any(call.orders) else None
        if not family or len(parameters) != len(standard.LAWS[family]) or any(map(is_matrix, parameters)):
            return None
        if any(map(atoms.is_opaque, t.walk(*call.args))) or (family == "N" and not _is_variance(parameters[1])):
            return None
        return f"scaled {family}" if self._is_scaled and family in ("Gamma", "Exp") else family

    def _law(self, link: Link, earlier: Collection[Expr | None]) -> StatedLaw | None:
        """Of `X ~ Poisson(a)`, unless the words alter it, or `a` is one of the `earlier` random variables."""
        variable, written = link.readings[0].left, link.readings[0].right
        after = [*self._prose[link.display + 1 : link.display + 2], ""][0]
        is_plain = isinstance(variable, Var) and not is_matrix(variable) and isinstance(written, Call)
        family = self._family(written, written.args) if is_plain else None  # type: ignore[arg-type, union-attr]
        if not (family and isinstance(variable, Var) and written):
            return None
        parameters = atoms.in_role(written, atoms.ARGUMENT)
        if _ALTERED.match(after) or any(part in earlier for part in t.walk(*parameters)):
            return None
        if family == "U" and _DISCRETE.search(self._prose[link.display][-60:] + after[:60]):
            return None
        family = f"scaled {family}" if family in ("Gamma", "Exp") and _BY_MEAN.match(after) else family
        roles = " and ".join(standard.LAWS[family])
        return StatedLaw(variable, family, tuple(parameters), rf"{shown(written)} \text{{, by its {roles}}}")


def _ties(link: Link, letters: frozenset[str]) -> bool:
    left, right = link.readings[0].left, link.readings[0].right
    if link.relation != "=" or not isinstance(left, Var) or right is None or atoms.stem_of(left.name) not in letters:
        return False
    return any(atoms.stem_of(atoms.name_of(q)) in letters - {atoms.stem_of(left.name)} for q in atoms.quantities(right))


def _reaches(stated: Link, link: Link, reach: int) -> bool:
    return stated.section == link.section and link.position - stated.position <= reach


def _reach_of(law: StatedLaw) -> int:
    return REACH if any(map(atoms.quantities, law.parameters)) else NUMERIC_REACH


def _varying(head: Expr | None, is_likelihood: bool) -> tuple[Expr, ...]:
    """p(a | b) is proportional to something as a function of a, unless it is called the likelihood of a parameter."""
    arguments = atoms.in_role(head, atoms.ARGUMENT) if head else []
    bar = int(atoms.name_of(head).partition(atoms.GIVEN)[2] or len(arguments)) if head and arguments else 0
    outcomes, given = (atoms.quantities(t.Add(tuple(own))) for own in (arguments[:bar], arguments[bar:]))
    own = _greek(given) if is_likelihood and _greek(given) and not _greek(outcomes) else outcomes
    return () if any(map(atoms.is_opaque, outcomes | given)) else atoms.ordered(own)


def _greek(symbols: frozenset[Expr]) -> frozenset[Expr]:
    return frozenset(s for s in symbols if not GREEK.isdisjoint(re.findall(r"\\[A-Za-z]+", atoms.name_of(s))))


def _is_variance(parameter: Expr) -> bool:
    """A bare letter may be a standard deviation or a precision, and a capital a matrix."""
    is_small = not any(re.search("[A-Z]", atoms.stem_of(atoms.name_of(q))[:2]) for q in atoms.quantities(parameter))
    return parameter == t.ONE or (is_small and any(isinstance(part, t.Pow) for part in t.walk(parameter)))


def _marked_letters(each: Statement) -> set[str]:
    """Those that carry a superscript, as an inverse function does."""
    return {item.text for side in each.sides for item in side if item.above}


def _density_named(each: Statement, prose: Sequence[str]) -> str:
    side = each.sides[0]
    if not each.aside or each.chain.relations or not side or not (side[0].text.islower() and side[0].is_plain):
        return ""
    before, after = [*prose[each.display : each.display + 2], ""][:2]
    said = _CALLED_DENSITY.search(before[-40:]) or _IS_DENSITY.match(after[:80])
    is_named = said and not _NO_DENSITY.search(said.string[max(said.start() - 20, 0) : said.end()])
    return side[0].text if is_named and (len(side) == 1 or len(side) == 2 and side[1].is_bracket("(")) else ""


def _support_named(each: Statement, prose: Sequence[str]) -> tuple[str, str] | None:
    """As in "distributed on [0, 1]"."""
    side = each.sides[0]
    if not each.aside or len(side) != 1 or not side[0].is_bracket("[") or not _ON.search(prose[each.display][-30:]):
        return None
    ends = [spell(end) for end in split(side[0].parts[0], ",")]
    words = " ".join(prose[max(each.display - 3, 0) : each.display + 1])[-200:]
    return (ends[0], ends[1]) if len(ends) == 2 and _SUPPORT.search(words) else None


def _reserved(found: Sequence[Statement], prose: Sequence[str]) -> Iterator[str]:
    """The letters that are described, and never as what they customarily are."""
    said: dict[str, str] = {}
    for each in found:
        side, after = each.sides[0], [*prose[each.display + 1 : each.display + 2], ""][0]
        is_lone = each.aside and not each.chain.relations and side and all(item.is_bracket("(") for item in side[1:])
        if is_lone and not side[0].below and (described := _DESCRIBED.match(after)):
            said[side[0].text] = f"{said.get(side[0].text, '')} {described[1]}"
    for letter, words in said.items():
        if any(re.fullmatch(name, letter) and not re.search(usual, words) for name, usual in _CUSTOMARY.items()):
            yield letter
