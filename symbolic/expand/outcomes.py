"""The last step of expansion for a claim with laws: random assumptions, random sides, and what is left open."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN
from symbolic.algebra.rational import TooLarge
from symbolic.chance import indicator, is_indicator, is_random
from symbolic.domain import unguarded
from symbolic.expand.context import Context
from symbolic.expand.moments import Moments
from symbolic.laws import families, joint, outcomes
from symbolic.laws.facts import about_events, facts
from symbolic.laws.independence import ancestors, by_name
from symbolic.laws.regions import INFINITIES, NoRule
from symbolic.laws.settling import Settling, of_ranks, region_of
from symbolic.laws.space import Draws, random_variables
from symbolic.laws.unstated import Shielded, Unstated
from symbolic.scope import POINT, JointLaw
from symbolic.tree import Compare, Node, Problem, Statement, Var, compare

FINITE_MOMENTS = "finite moments of every order"
_OUTERMOST = Context()


def of_unknown_laws(moments: Moments, *nodes: Node) -> list[Statement]:
    """What `F on [a, b]` says of each unknown F that occurs."""
    called = {node.name for node in t.walk(*nodes) if isinstance(node, t.Call)} if moments.laws else set()
    found: list[Statement] = []
    for var, written in moments.laws.items():
        if written.family == "unknown" and getattr(written.parameters[2], "name", "") in called:
            law = moments.law_of(_OUTERMOST, var)
            *ends, rank, slope = law.parameters
            for height, end in enumerate(ends):
                value = t.Limit(POINT, rank, end) if end in INFINITIES else t.substitute(rank, {POINT: end})
                found.append(compare(value, "=", height))
            inside = t.all_of(families.support(law, POINT, closed=True))
            x = t.fresh(Var("x"), *ends)
            found.append(t.ForAll((x,), *(t.substitute(s, {POINT: x}) for s in (inside, compare(slope, ">")))))
    return list(dict.fromkeys(found))


def under_laws(problem: Problem, moments: Moments) -> Problem:
    """No random variable is left if one joint law is determined. Otherwise `unstated` names those that need one."""
    everything = [*problem.assumptions, problem.target]
    moments.refuse_lawless_members(*everything)
    problem = replace(problem, conventions=tuple(_conventions(problem, moments)))
    variables = moments.met.union(var for var in t.variables_of(*everything) if var.kind == "random")
    if not (moments.is_constrained(variables) or moments.has_conditioned):
        if any(map(is_indicator, t.walk(problem.target))) and moments.met:
            known = about_events([problem.target], moments.means(_OUTERMOST))
            problem = replace(problem, assumptions=(*problem.assumptions, *known))
        if not moments.laws:
            return problem
        assumed, target = _plainer(list(problem.assumptions), problem.target, moments)
        regular = (*problem.regularity, *_in_their_ranges(target, moments))
        return replace(problem, assumptions=tuple(assumed), target=target, regularity=regular)
    means = moments.means(_OUTERMOST)
    given = [moments.at_random_values(each) for each in problem.assumptions]
    assumed = [moments.surely(each, _OUTERMOST) if means.is_determined(each) else each for each in given]
    target, regular = moments.at_random_values(problem.target), problem.regularity
    premises = []
    while isinstance(target, t.Implies) and not is_random(target.premise):
        premises.append(target.premise)
        target = target.conclusion
    ranges = means.space.ranges(means.underlying(target))
    if random_variables(target) and means.is_determined(target):
        try:
            target, apart = _at_outcomes(target, given, means)
        except (NoRule, TooLarge):
            target, apart = compare(NOT_KNOWN, "="), []
        regular = (*regular, *apart)
    elif is_random(target):
        assumed += [each for each in given if each not in assumed]
    target = outcomes.in_range(target, ranges)
    for premise in reversed(premises):
        target = t.Implies(premise, target)
    chosen = moments.scope.joint_law
    assumed = [part for each in (*(chosen.assumptions if chosen else ()), *assumed) for part in t.conjuncts(each)]
    assumed, target = _plainer(assumed, target, moments)
    nodes = list(t.walk(*assumed, target))
    curves = [node for node in nodes if isinstance(node, t.Call) and node.name in moments.curves]
    if not curves and not any(isinstance(node, Var | t.Indexed) and node.kind == "random" for node in nodes):
        return replace(
            problem,
            assumptions=tuple(assumed),
            target=target,
            regularity=(*regular, *_in_their_ranges(target, moments)),
        )
    assumed += [fact for call in curves for fact in _at_an_atom(call, moments, means)]
    assumed += facts([*assumed, target], given, means)
    # Variables that are independent given another may be tied through it.
    links = (line.given for line in moments.scope.independences if len(variables.intersection(line.members)) > 1)
    behind = ancestors(variables.union(*links) - moments.forecasts.keys(), means.space.independences.parents)
    unstated = tuple(by_name(behind - moments.forecasts.keys()))
    # Finitely many outcomes with these moments would be no counterexample.
    return replace(problem, assumptions=tuple(assumed), target=target, regularity=(t.FALSE,), unstated=unstated)


def _plainer(assumed: list[Statement], target: Statement, moments: Moments) -> tuple[list[Statement], Statement]:
    """With what the assumptions settle taken out, and with what they say of each unknown F where it is applied."""
    nodes = list(t.walk(target, *assumed))
    called = {node.name for node in nodes if isinstance(node, t.Call)}
    laws = (moments.law_of(_OUTERMOST, var) for var, law in moments.laws.items() if law.family == "unknown")
    unknown = [law for law in dict.fromkeys(laws) if getattr(law.parameters[2], "name", "") in called]
    region = region_of(assumed)
    points = dict.fromkeys(node.args[0] for node in t.walk(target) if isinstance(node, t.Call) and len(node.args) == 1)
    free = (point for point in points if t.free_variables(point) <= t.free_variables(target))
    ranks = [fact for point in free for fact in of_ranks(point, unknown, region)]
    # An assumption is simplified only by those that have nothing to simplify.
    plain = [s for s in assumed if not any(isinstance(node, t.Cases | t.Guarded) for node in t.walk(s))]
    assumed = list(map(Settling(region_of(plain), unknown), assumed)) if plain != assumed else assumed
    return list(dict.fromkeys([*assumed, *ranks])), Settling(region.given(ranks), unknown)(target)


def _in_their_ranges(target: Statement, moments: Moments) -> list[Statement]:
    """A witness's formula for an unknown F is a distribution function only on its range, so it must be used there."""
    laws = (moments.law_of(_OUTERMOST, var) for var, law in moments.laws.items() if law.family == "unknown")
    ranges = {getattr(law.parameters[2], "name", ""): law for law in laws}

    def needed(node: Node) -> Iterator[Statement]:
        match node:
            case t.Call(name, (arg,)) if name in ranges:
                yield from families.support(ranges[name], unguarded(arg), closed=True)
            case t.Integral(var, body, lower, upper):
                for each in needed(body):
                    ends = (end for end in (lower, upper) if var in t.free_variables(each) and end not in INFINITIES)
                    yield from [t.substitute(each, {var: unguarded(end)}) for end in ends] or [each] * (
                        var not in t.free_variables(each)
                    )
                yield from (each for end in (lower, upper) for each in needed(end))
                return
            case t.Cases(branches):
                for n, (test, value) in enumerate(branches):
                    reached = t.all_of([*(t.negate(earlier) for earlier, _ in branches[:n]), test])
                    yield from (t.Implies(reached, each) for each in needed(value))
                return
            case t.ForAll(variables, domain, body):
                yield from (t.ForAll(variables, domain, each) for each in needed(body))
                return
            case t.Shape(var, expr, domain=domain):
                yield from (t.ForAll((var,), domain, each) for each in needed(expr))
                return
            case _ if t.bound_variables(node):
                return
        yield from (each for child in node.children for each in needed(child))

    return list(dict.fromkeys(needed(target))) if ranges else []


def _at_outcomes(target: Statement, assumed: list[Statement], means: Unstated) -> tuple[Statement, list[Statement]]:
    variables = means.space.stated(random_variables(target))
    draws, shield = Draws(means.space, variables, target, keep_names=True), Shielded(target, *assumed)
    known = [draws(shield(s)) for s in assumed if is_random(s) and set(random_variables(s)) <= set(variables)]
    plain = draws(shield(target))
    whole = t.Implies(t.all_of(known), plain) if known else plain
    found = outcomes.on_the_support(whole, draws.laws, draws.integrator.region)
    apart = outcomes.away_from_ties(outcomes.on_the_support(plain, draws.laws, draws.integrator.region), draws.laws)
    return shield.restored(found), list(map(shield.restored, apart))


def _at_an_atom(call: t.Call, moments: Moments, means: Unstated) -> Iterator[Statement]:
    """At a value that has a positive probability, a conditional mean is the mean over that event."""
    given, at_random = moments.curves[call.name]
    if is_random(call) or any(call.orders):
        return
    event = indicator(t.all_of(compare(seen, "=", value) for seen, value in zip(given, call.args, strict=True)))
    try:
        chance = means.mean(event)
        if at_random not in moments.forecasts:
            yield t.Implies(compare(chance, "!="), compare(call, ">"))
        else:
            inside = t.multiply(*moments.forecasts[at_random].factors, event)  # type: ignore[index]
            yield compare(call * unguarded(chance), "=", unguarded(means.mean(inside)))
    except (NoRule, TooLarge):
        return


def _conventions(problem: Problem, moments: Moments) -> Iterator[str]:
    """It is needed of each variable with no law that is averaged, unless it is assumed to lie between two bounds."""
    links = [each for each in problem.assumptions if isinstance(each, Compare)]
    links += [Compare(link.right, t.MIRRORED[link.op], link.left) for link in links]
    sure = [link for link in links if not is_random(link.right) and link.right not in INFINITIES]
    parents = moments.space(_OUTERMOST).independences.parents if moments.averaged else {}
    for var in ancestors(moments.averaged, parents) - moments.laws.keys() - moments.forecasts.keys():
        sides = {link.op[0] for link in sure if link.left == var}
        if not (sides >= {"<", ">"} or "=" in sides):
            yield FINITE_MOMENTS
            return


def joint_laws(moments: Moments, problem: Problem) -> Iterator[JointLaw]:
    """Some that meet every declaration of the scope."""
    space = moments.space(_OUTERMOST)
    laws = {var: space.law_of(var) for var in moments.laws}
    return joint.joint_laws(problem.unstated, laws, space.independences.parents, moments.scope.independences)
