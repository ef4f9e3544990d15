"""The ladder: tries provers from cheap to costly, after showing that the target is defined."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterable
from functools import cache
from importlib import import_module
from typing import TypeVar

from proofs_check.engine.rungs import FOR_FAMILIES, LOGIC, RUNGS
from proofs_check.provers.base import QUICK, Goal, Ladder, OutOfBudget, Proof, Rung, Samples, proof
from proofs_check.search import plausible
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.domain import conditions, consequences, unguarded
from symbolic.tree import Statement

MAX_DEPTH = 24

# A prover that breaks proves nothing, and the next one has its turn. Tests and campaigns want to see the fault.
STRICT = bool(os.environ.get("PROOFS_CHECK_STRICT"))

T = TypeVar("T")
Facts = tuple[Statement, ...]


@cache
def _prover(rung: Rung) -> Callable[[Goal, Ladder], Proof | None]:
    return import_module(rung.module).prove


class ProverLadder:
    """One claim's ladder, with its budget and its memory. `only` names the provers, or families, to use."""

    def __init__(self, seconds: float = 10, only: Collection[str] | None = None) -> None:
        self.deadline = time.monotonic() + seconds
        self.effort = QUICK
        self._rungs = [r for r in RUNGS if only is None or any(f".{name}." in f".{r.module}." for name in only)]
        self._spent = 0
        self._limits: list[int] = []
        self._proofs: dict[Goal, Proof] = {}
        self._failed_at: dict[Goal, int] = {}
        self._open: set[Goal] = set()
        self._prepared: dict[Facts, Facts] = {}

    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def plausible(self, facts: Iterable[Statement], target: Statement) -> bool:
        return plausible(facts, target)

    def samples(self, facts: Facts, target: Statement) -> Samples:
        from proofs_check.search.samples import FloatSamples

        return FloatSamples(facts, target)

    @property
    def spent(self) -> int:
        return self._spent

    def spend(self, steps: int = 1) -> None:
        self._spent += steps
        if self._limits and self._exhausted():
            raise OutOfBudget

    def _exhausted(self) -> bool:
        return time.monotonic() > self.deadline or bool(self._limits and self._spent > self._limits[-1])

    def prove(self, facts: Iterable[Statement], target: Statement, effort: int = QUICK) -> Proof | None:
        known = self.prepare(facts)
        shown = []
        for condition in conditions(target):
            if condition in known:
                continue
            if not (found := self.establish(known, condition, effort)):
                return None
            known = found[0]
            shown.append(Proof(trusts=found[1].trusts))
        main = self.climb(known, unguarded(target), effort)
        return main and proof("", main, *shown)

    def establish(self, known: Facts, condition: Statement, effort: int) -> tuple[Facts, Proof] | None:
        """Proves a side condition, in its simplest sufficient form, and adds it to the facts."""
        forms = [(arg, QUICK) for arg in condition.args[:2]] if isinstance(condition, t.Or) else []
        for form, cost in [*forms, (condition, effort)]:
            if found := self.climb(known, form, cost):
                return self._settled((*known, *t.conjuncts(form))), found
        return None

    def prepare(self, facts: Iterable[Statement]) -> Facts:
        """The facts with their side conditions, and with the alternatives among them settled where that is quick."""
        given = tuple(facts)
        if given not in self._prepared:
            known = tuple(dict.fromkeys(c for fact in given for part in t.conjuncts(fact) for c in consequences(part)))
            plain = self._settled(tuple(fact for fact in known if not isinstance(fact, t.Or | t.Implies)))
            rest = []
            for fact in known:
                if isinstance(fact, t.Or | t.Implies):
                    simpler = t.conjuncts(self._resolved(plain, fact))
                    plain = self._settled((*plain, *(s for s in simpler if not isinstance(s, t.Or | t.Implies))))
                    rest += [s for s in simpler if isinstance(s, t.Or | t.Implies)]
            self._prepared[given] = self._settled((*plain, *rest))
        return self._prepared[given]

    def _settled(self, facts: Facts) -> Facts:
        facts = tuple(dict.fromkeys(facts))
        return self._prepared.setdefault(facts, facts)

    def _resolved(self, plain: Facts, fact: Statement) -> Statement:
        match fact:
            case t.Implies(premise, conclusion):
                if self.climb(plain, premise, QUICK):
                    return self._resolved(plain, conclusion)
                if isinstance(premise, t.Compare) and self.climb(plain, t.negate(premise), QUICK):
                    return t.TRUE
            case t.Or(args):
                return next((arg for arg in args[:2] if self.climb(plain, arg, QUICK)), fact)
        return fact

    def climb(self, known: Facts, target: Statement, effort: int) -> Proof | None:
        """For prepared facts, and a target without guards that is known to be defined."""
        if target == t.TRUE or target in known:
            return proof("" if target == t.TRUE else "an assumption")
        goal = Goal(known, target)
        if goal in self._proofs:
            return self._proofs[goal]
        tried = self._failed_at.get(goal, -1)
        if tried >= effort or goal in self._open or len(self._limits) >= MAX_DEPTH:
            return None
        self._open.add(goal)
        outer, self.effort = self.effort, effort
        try:
            # Taking these apart loses nothing, so no other rung need see them whole.
            for rung in [LOGIC] if isinstance(target, t.And | t.Implies | t.ForAll) else self._rungs:
                wanted = rung.cost <= effort and (not rung.needs or rung.needs & goal.features)
                wanted = wanted and (rung in FOR_FAMILIES or not goal.is_about_families)
                if wanted and (found := self._try(rung, goal)):
                    self._proofs[goal] = found
                    return found
        finally:
            self._open.discard(goal)
            self.effort = outer
        if not self._exhausted():
            self._failed_at[goal] = effort
        return None

    def _try(self, rung: Rung, goal: Goal) -> Proof | None:
        return self.guarded(lambda: _prover(rung)(goal, self), rung.steps)

    def guarded(self, work: Callable[[], T], steps: int = 10**9) -> T | None:
        """Does the work within a budget. If it runs out or breaks, there is no answer."""
        self._limits.append(min([self._spent + steps, *self._limits[-1:]]))
        try:
            self.spend()
            return work()
        except (OutOfBudget, TooLarge, t.Capture, RecursionError):
            pass
        except Exception:
            if STRICT:
                raise
        finally:
            self._limits.pop()
        self.spend(0)
        return None
