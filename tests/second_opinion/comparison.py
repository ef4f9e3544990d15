"""Sets the engine's verdict on a claim against the literal interpreter, and against its verdict on a rewriting."""

import re
import traceback
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from numeric.literal import Answer, Point, Undefined, Unsure, answer, evaluate, meets, real, settle
from proofs_check.claims_file import read_expression
from proofs_check.engine.referee import judge
from proofs_check.provers.base import QUICK
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from symbolic import tree as t
from symbolic.scope import Definition, Scope
from tests.second_opinion.generator import INSTANCES, drawing, instance, sample
from tests.second_opinion.invariance import REWRITINGS

SECONDS = 60
# The points that are tried against a proof, and the draws that may be spent on finding them.
POINTS, DRAWS = 3, 8
REWRITTEN_SHARE = 0.3
DECIDED = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.REFUTED, Verdict.VACUOUS)


@dataclass(frozen=True)
class Comparison:
    """`checked` says that the interpreter had a sure answer, and `disagreement` is a claims text with a comment."""

    verdict: Verdict
    checked: bool = False
    rewriting: str = ""
    disagreement: str = ""


def _points(scope, first, rng):
    """Points that meet the assumptions: the text's own, and others that keep some of its coordinates."""
    found = 0
    for draw in range(DRAWS):
        point = first
        if draw:
            values, columns = (
                {k: v for k, v in d.items() if rng.random() < 0.4} for d in (first.values, first.columns)
            )
            functions = {name: instance(rng.choice(list(INSTANCES))) for name in first.functions}
            point = replace(first, values=values, columns=columns, functions=functions, draw=drawing(rng))
        with suppress(Undefined, Unsure):
            settle(scope, point)
            if meets(scope, point) is Answer.TRUE:
                yield point
                if (found := found + 1) == POINTS:
                    return


def _shown(point):
    values = [f"{name} = {float(x):.6g}" for name, x in point.values.items()]
    columns = {**point.columns, "Pr": point.probabilities} if point.columns else {}
    values += [f"{name} = {[float(x) for x in column]}" for name, column in columns.items()]
    return ", ".join(values + [f"{name} = {function.body}" for name, function in point.functions.items()])


def _against_points(claim, verdict, first, rng):
    """Whether anything was checked, and the objection if there is one."""
    checked = False
    for point in _points(claim.scope, first, rng):
        found = answer(claim.statement, claim.scope, point)
        if found is Answer.UNSURE and verdict is not Verdict.VACUOUS:
            checked |= _is_sampled(claim) and answer(claim.statement, claim.scope, point, True) is Answer.TRUE
            continue
        checked = True
        if verdict is Verdict.VACUOUS:
            wrong = found in (Answer.TRUE, Answer.FALSE) and _meets_premise(claim, point)
        else:
            wrong = found is Answer.FALSE or (found is Answer.UNDEFINED and verdict is Verdict.PROVED)
        if wrong:
            return True, f"{verdict}, but {found} at {_shown(point)}"
    return checked, ""


def _is_sampled(claim):
    return any(isinstance(node, t.ForAll | t.Shape) for node in t.walk(claim.statement))


def _meets_premise(claim, point):
    """The premise of "A implies that B implies C" is A and B."""
    statement = claim.statement
    while isinstance(statement, t.Implies):
        if answer(statement.premise, claim.scope, point) is not Answer.TRUE:
            return False
        statement = statement.conclusion
    return True


def _number(text):
    if re.fullmatch(r"-?\d+(/\d+)?", text):
        return real(Fraction(text))
    return evaluate(read_expression(text), Scope(), Point())


def witness_point(witness, rng):
    """Raises `InputError` or `Unsure` for a value that is given as a root, or by other values."""
    point = Point(draw=drawing(rng))
    for name, text in witness.items():
        if call := re.fullmatch(r"([a-zA-Z])\((.+)\)", name):
            parameters = call[2].split(", ")
            point.functions[call[1]] = Definition(tuple(map(t.Var, parameters)), read_expression(text, parameters))
        elif re.fullmatch(r"\(.+, .+\)", text):
            point.columns[name] = [_number(cell) for cell in text[1:-1].split(", ")]
        else:
            point.values[name] = _number(text)
    # The witness has its own names for bound variables, so quantifiers and shapes try all its values.
    return replace(point, probabilities=point.columns.pop(r"\Pr", [real(1)]), hints=list(point.values.values()))


def _against_witness(claim, witness, rng):
    try:
        point = witness_point(witness, rng)
    except (InputError, Undefined, Unsure):
        return False, ""
    given = len(point.values) + len(point.columns)
    met = meets(claim.scope, point)
    if met is Answer.FALSE and given == len(point.values) + len(point.columns):
        return True, f"refuted, but {witness} does not meet the assumptions"
    found = answer(claim.statement, claim.scope, point, trust_samples=True)
    if met is not Answer.TRUE or found is Answer.UNSURE:
        return False, ""
    return True, "" if found is Answer.FALSE else f"refuted, but {found} at {witness}"


def _ruling(claim):
    return judge(claim, SECONDS, effort=QUICK)


def compare(text, point, rng):
    if (claim := text.read()) is None:
        return Comparison(Verdict.ERROR)
    ruling = _ruling(claim)
    verdict = ruling.verdict
    if verdict not in DECIDED:
        return Comparison(verdict)
    if verdict is Verdict.REFUTED:
        checked, objection = _against_witness(claim, ruling.witness or {}, rng)
    else:
        checked, objection = _against_points(claim, verdict, point, rng)
    if objection:
        return Comparison(verdict, checked, disagreement=f"% {objection}\n{text}")
    if rng.random() < REWRITTEN_SHARE:
        for rewriting in rng.sample(REWRITINGS, len(REWRITINGS)):
            if (other := rewriting(text, claim, rng)) and (read := other.read()):
                turned = {verdict, after := _ruling(read).verdict} == {Verdict.PROVED, Verdict.REFUTED}
                both = f"% {verdict}, but {after} once {rewriting.__name__}\n{text}\nsection\n{other}"
                return Comparison(verdict, checked, rewriting.__name__, both if turned else "")
    return Comparison(verdict, checked)


def examine(seed):
    text, point = sample(seed)
    try:
        return compare(text, point, Random(seed))
    except Exception as fault:  # A conflict or a crash is shown with its claim, and the campaign goes on.
        place = traceback.extract_tb(fault.__traceback__)[-1]
        return Comparison(Verdict.ERROR, disagreement=f"% {fault!r} in {place.name}\n{text}")
