"""Reads one scope: the lines above the first section, followed by those of one section."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofs_check.claims_file import indices, laws
from proofs_check.claims_file.declarations import collect_meanings
from proofs_check.claims_file.entries import Entry, likely_keyword
from proofs_check.claims_file.lines import CHECKS, DECLARATIONS, KEYWORDS, MACRO, REMARKS
from proofs_check.records.claim import Claim, Derive, Evaluate
from proofs_check.records.verdict import Source
from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.forking import copied, forked
from symbolic.latex.grouping import Head
from symbolic.latex.inference import Inference
from symbolic.latex.names import SO_FAR, Meaning, Names, family
from symbolic.latex.omissions import Omissions, names_used
from symbolic.latex.resolve_choices import ChoiceResolver
from symbolic.latex.resolve_indices import subscripted
from symbolic.latex.resolve_names import Binding
from symbolic.latex.symbols import Symbol
from symbolic.latex.syntax import Syntax
from symbolic.scope import Definition, Implicit, Scope


class ScopeReader:
    """`blame` hears of each line that cannot be read. A claim that depends on one raises that line's fault."""

    def __init__(self, entries: Sequence[Entry], blame: Callable[[Entry, ReadError], None]) -> None:
        meanings, self._conflicts = collect_meanings(entries)
        self._inference = _inferred(Inference(), meanings, entries)
        self._names = self._inference.names()
        self._resolver, self._omissions, self._blame = ChoiceResolver(self._names), Omissions(self._names), blame
        self._scope = Scope(labels=self._names.labels)
        self._broken: dict[str, ReadError] = {}
        self._awaited: dict[str, Symbol] = {}
        self._declare(meanings, entries)

    @property
    def names(self) -> Names:
        return self._names

    @property
    def has_conflicts(self) -> bool:
        return bool(self._conflicts)

    def with_lines(self, entries: Sequence[Entry], blame: Callable[[Entry, ReadError], None]) -> ScopeReader | None:
        """A copy whose scope has these lines too, unless they give one of its names a meaning again.

        What it has taken so far is not read again, so the caller must see that the new `names` would not change that.
        """
        meanings, conflicts = collect_meanings(entries)
        if any(meaning.symbol.name in self._names.meanings for meaning in meanings):
            return None
        inference = _inferred(self._inference, meanings, entries)
        names = replace(inference.names(), **{table: copied(getattr(self._names, table)) for table in SO_FAR})
        twin = forked(self, _names=names, _inference=inference, _conflicts=conflicts, _blame=blame)
        twin._resolver, twin._omissions = ChoiceResolver(names), forked(self._omissions, _names=names)
        twin._scope = replace(self._scope, labels=names.labels)
        twin._declare(meanings, entries)
        return twin

    def _declare(self, meanings: Sequence[Meaning], entries: Sequence[Entry]) -> None:
        for head in _heads(entries, "let", "solve"):
            if own := indices.indices_of(head.symbol, self._names):
                self._names.defined_families[head.symbol.name] = own
        self._awaited |= {m.symbol.name: m.symbol for m in meanings if m.role.startswith("defined")}
        # Declarations hold for the whole scope, so a broken one spoils the claims above it too.
        for entry in entries:
            if entry.line.keyword == "index" and entry.body and not self._fault(entry):
                self._index(entry)
        declarations = [entry for entry in entries if _intent(entry) in (*DECLARATIONS, "index")]
        self._spoiled = next(filter(None, map(self._fault, declarations)), None)

    def _index(self, entry: Entry) -> None:
        assert entry.body
        try:
            assumed = (*self._scope.assumptions, *indices.read_range(entry.heads, entry.body, self._resolver))
            self._scope = replace(self._scope, assumptions=tuple(dict.fromkeys(assumed)), ranges=self._names.ranges)
        except ReadError as fault:
            self._conflicts[entry.line.start] = fault

    def _free_indices(self, *nodes: t.Node) -> tuple[t.Var, ...]:
        free = t.variables_of(*(var for node in nodes for var in self._omissions.variables(node)))
        for var in free:
            if var.kind == "integer" and var.name not in self._names.meanings:
                cause = f"a sum runs over `{var.name}` in a definition, but here `{var.name}` is free in it"
                raise ReadError(nodes[0].span, cause, f"add `integer {var.name}`, or define a function of it")
        return tuple(var for var in free if var.name in self._names.ranges)

    def _scope_of(self, *nodes: t.Node) -> Scope:
        """An index that is free in a claim has any value in its range."""
        ranges = map(self._resolver.range_of, self._free_indices(*nodes))
        return replace(self._scope, assumptions=(*self._scope.assumptions, *ranges))

    def _for_every_index(self, statement: t.Statement) -> t.Statement:
        free = self._free_indices(statement)
        return t.ForAll(free, self._resolver.with_ranges(free, t.TRUE), statement) if free else statement

    def _fault(self, entry: Entry) -> ReadError | None:
        return entry.fault or self._conflicts.get(entry.line.start)

    def take(self, entry: Entry) -> None:
        """Any line but a claim."""
        keyword = _intent(entry)
        try:
            if fault := self._fault(entry):
                raise fault
            if entry.law or keyword in ("let", "solve", "function", "matrix", "implicit", "independent"):
                indices.refuse_families(entry.heads, self._names, keyword or "")
            if keyword == "assume":
                self._assume(entry)
            elif keyword == "let":
                self._let(entry)
            elif keyword == "solve":
                self._solve(entry)
            elif keyword == "matrix":
                self._matrix(entry)
            elif keyword == "independent":
                line = laws.read_independence(entry.heads, entry.others, self._resolver)
                self._scope = replace(self._scope, independences=(*self._scope.independences, line))
            elif entry.law:
                self._law(entry)
            elif keyword == "implicit":
                self._implicit(entry)
        except ReadError as fault:
            self._blame(entry, fault)
            if entry.line.keyword in ("let", "solve") and entry.heads:
                self._broken |= {head.symbol.name: fault for head in entry.heads}
            elif entry.line.fault or not (keyword in CHECKS or entry.line.keyword in (*REMARKS, MACRO)):
                self._spoiled = self._spoiled or fault

    def read(self, entry: Entry, source: Source) -> Claim | Derive:
        if entry.line.fault:  # It has swallowed another line, which may be an assumption.
            self._spoiled = self._spoiled or entry.line.fault
        if fault := entry.fault or self._spoiled:
            raise fault
        assert entry.body
        if entry.line.keyword == "evaluate":
            expression = self._checked(self._resolver.expression(entry.body))
            return Evaluate(source, self._scope, expression, point=self._point(entry))
        if entry.line.keyword != "derive":
            self._resolver.claimed = entry.body.span
            statement = self._checked(self._resolver.statement(entry.body))
            indices.refuse_lone_premise(statement, self._omissions.variables, self._scope)
            return Claim(source, statement, self._scope_of(statement))
        if not entry.heads:
            expression = self._checked(self._resolver.expression(entry.body))
            return Derive(source, self._scope_of(expression), expression)
        equations = tuple(map(self._checked, self._links(entry.body)))
        for head in entry.heads:
            if head.parameters or self._names.role(head.symbol.name) not in (None, "variable", "implicit"):
                raise ReadError(head.span, f"`{head.symbol.name}` is not a variable", "solve for a variable")
        unknowns = tuple(self._resolver.plain(head.symbol.name, head.span) for head in entry.heads)
        indices.refuse_families(entry.heads, self._names, "derive")
        return Derive(source, self._scope_of(*equations), unknowns=unknowns, equations=equations)

    def _point(self, entry: Entry) -> tuple[tuple[t.Var, t.Expr], ...]:
        point: dict[t.Var, t.Expr] = {}
        for whole in self._resolver.statements(entry.point) if entry.point else ():
            for part in t.conjuncts(whole):
                span, ops = part.span or entry.line.span, getattr(part, "ops", [getattr(part, "op", "")])
                if set(ops) != {"="}:
                    raise ReadError(span, "only values can stand after `at`", "write `at a = 1, b = 1/2`")
                *names, value = map(self._checked, part.operands if isinstance(part, t.Chain) else part.parts()[::2])
                for name in names:
                    if not isinstance(name, t.Var) or name.name in self._scope.definitions:
                        remedy = r"give values to free names only, and declare a name such as `real \pi`"
                        raise ReadError(name.span or span, "this is not a free variable", remedy)
                    if point.setdefault(name, value) != value:
                        raise ReadError(name.span or span, f"`{name.name}` is given two values", "keep one")
        return tuple(point.items())

    def _checked(self, node: t.N) -> t.N:
        self._require_definitions(node)
        self._omissions.check(node)
        indices.refuse_pairs(node, self._omissions.variables)
        return node

    def _require_definitions(self, node: t.Node, own: str = "", parameters: Sequence[t.Var] = ()) -> None:
        if not (self._awaited or self._broken):
            return
        used = names_used(node) - {parameter.name for parameter in parameters}
        families = {(part.stem, part.suffix) for part in t.walk(node) if isinstance(part, t.Indexed)}
        if families:
            used |= {name for name, symbol in self._awaited.items() if symbol.label and family(symbol) in families} - (
                self._names.defined_families.keys() - used
            )
        for name in sorted(used):
            if name in self._broken:
                raise self._broken[name]
            if name in self._awaited:
                span = next((p.span for p in t.walk(node) if isinstance(p, t.Var | t.Call) and p.name == name), None)
                if name == own:
                    raise ReadError(span, f"the definition of `{name}` is circular", "use `implicit` or `assume`")
                cause = f"`{name}` is used before its `let`, or in a circular definition"
                raise ReadError(span or node.span, cause, "move the definition above its first use")

    def _assume(self, entry: Entry) -> None:
        assert entry.body
        statements = self._resolver.statements(entry.body)
        for statement in statements:
            self._require_definitions(statement)
            indices.refuse_pairs(statement, self._omissions.variables)
        self._omissions.assume(statements)
        new = [s for s in map(self._for_every_index, statements) if not indices.is_implied(s, self._scope)]
        self._scope = replace(self._scope, assumptions=(*self._scope.assumptions, *new))

    def _let(self, entry: Entry) -> None:
        assert entry.body
        head = entry.heads[0]
        name = head.symbol.name
        own, parameters = self._parameters(head)
        letters = {letter for symbol in subscripted(entry.body) for letter in symbol.letters}
        summed = (self._names.summed_over.get(name, set()) & letters) - self._names.meanings.keys()
        bindings = [*(Binding(t.Var(index, "integer"), True) for index in summed), *map(Binding, parameters)]
        with self._resolver.binding(bindings):
            definition = Definition(parameters, self._resolver.expression(entry.body), own)
        self._define(name, definition)

    def _parameters(self, head: Head) -> tuple[int, tuple[t.Var, ...]]:
        """The indices in its subscript come first, and are counted."""
        own = self._names.defined_families.get(head.symbol.name, ())
        names = (*own, *(parameter.name for parameter in head.parameters))
        return len(own), tuple(self._resolver.plain(name, head.span) for name in names)

    def _solve(self, entry: Entry) -> None:
        assert entry.body
        own = [head.symbol.name for head in entry.unknowns]
        if len(set(own)) != len(own) or len(own) != len(entry.heads):
            raise ReadError(entry.line.span, "the unknowns and their names do not pair off", "give each one name")
        for head in entry.unknowns:
            if head.parameters or self._names.role(head.symbol.name) != "variable":
                raise ReadError(
                    head.span, f"`{head.symbol.name}` is not a variable", "give the unknown a name of its own"
                )
        unknowns = tuple(self._resolver.plain(head.symbol.name, head.span) for head in entry.unknowns)
        unknowns = indices.solved_families(unknowns, entry.heads, self._resolver)
        names = tuple(head.symbol.name for head in entry.heads)
        read: dict[tuple[t.Var, ...], tuple[t.Statement, ...]] = {}
        for position, head in enumerate(entry.heads):
            count, parameters = self._parameters(head)
            if set(parameters) & set(unknowns):
                raise ReadError(head.span, "an argument is an unknown of the line", "list only what is held fixed")
            # Conditions that hold a name of the line are refused under the first, so the later ones read alike.
            if parameters not in read:
                with self._resolver.binding(map(Binding, parameters)):
                    conditions = self._resolver.conditions(unknowns, entry.body.parts)
                read[parameters] = tuple(map(self._for_every_index, conditions)) if self._names.ranges else conditions
            solution = t.Solution(unknowns, read[parameters], position, names, span=entry.body.span)
            self._define(head.symbol.name, Definition(parameters, solution, count))

    def _define(self, name: str, definition: Definition) -> None:
        self._require_definitions(definition.body, name, definition.parameters)
        self._omissions.define(name, definition)
        self._resolver.refuse_early_use(name)
        self._awaited.pop(name, None)
        self._scope = replace(self._scope, definitions=self._scope.definitions | {name: definition})

    def _matrix(self, entry: Entry) -> None:
        """Its sizes are positive integers, so that is assumed of them."""
        assert entry.body
        sizes = self._resolver.sizes(entry.body)
        assumed = [t.IsInteger(size) for size in sizes if not t.is_integer(size)]
        assumed += [t.compare(size, ">=", 1) for size in sizes if t.free_variables(size)]  # type: ignore[misc]
        self._scope = replace(self._scope, assumptions=tuple(dict.fromkeys((*self._scope.assumptions, *assumed))))
        self._names.has_matrices = True
        for name in (head.symbol.name for head in entry.heads):
            self._names.sized.add(name)
            self._define(name, Definition((), t.AnyMatrix(name, *sizes)))

    def _law(self, entry: Entry) -> None:
        assert entry.body
        law = laws.read_law(entry.law, entry.others, entry.body, self._resolver)
        for part in law.parameters:
            self._require_definitions(part)
        used = self._omissions.give_law([head.symbol.name for head in entry.heads], law.parameters[:3])
        self._scope = replace(self._scope, laws=laws.with_law(self._scope, entry.heads, law, used))

    def _implicit(self, entry: Entry) -> None:
        first = entry.heads[0]
        names = [parameter.name for parameter in first.parameters]
        for head in entry.heads:
            if [parameter.name for parameter in head.parameters] != names:
                raise ReadError(head.span, "the unknowns differ in their parameters", "give each the same ones")
        for name in names:
            if self._names.role(name) not in (None, "variable"):
                raise ReadError(first.span, f"the parameter `{name}` is not a free variable", "choose one that is")
        unknowns = tuple(self._resolver.plain(head.symbol.name, head.span) for head in entry.heads)
        parameters = tuple(self._resolver.plain(name, first.span) for name in names)
        implicit = Implicit(unknowns, parameters, tuple(self._equations(entry)))
        for equation in implicit.equations:
            self._require_definitions(equation)
        self._omissions.imply(implicit)
        self._scope = replace(self._scope, implicits=(*self._scope.implicits, implicit))

    def _links(self, body: Syntax) -> list[t.Statement]:
        parts = (part for statement in self._resolver.statements(body) for part in t.conjuncts(statement))
        return [link for part in parts for link in (part.links if isinstance(part, t.Chain) else [part])]

    def _equations(self, entry: Entry) -> list[t.Statement]:
        assert entry.body
        equations = self._links(entry.body)
        if not equations or not all(isinstance(part, t.Compare) and part.op == "=" for part in equations):
            raise ReadError(
                entry.body.span, "only equations can stand here", "put other conditions on an `assume` line"
            )
        return equations


def _inferred(before: Inference, meanings: Sequence[Meaning], entries: Sequence[Entry]) -> Inference:
    bodies = [(entry.line.keyword, entry.body) for entry in entries if entry.body]
    bodies += [("evaluate", entry.point) for entry in entries if entry.point]
    assumed = [body for keyword, body in bodies if keyword == "assume"]
    defined = {e.heads[0].symbol.name: e.body for e in entries if e.line.keyword == "let" and e.body}
    letters, derived = ([h.symbol.name for h in _heads(entries, keyword)] for keyword in ("index", "derive"))
    return before.including(meanings, [body for _, body in bodies], assumed, defined, letters, derived)


def _heads(entries: Sequence[Entry], *keywords: str) -> list[Head]:
    return [head for entry in entries if entry.line.keyword in keywords for head in entry.heads]


def _intent(entry: Entry) -> str | None:
    """The line's keyword, or the one that it seems to misspell."""
    keyword = entry.line.keyword
    return keyword if keyword in KEYWORDS or keyword == MACRO else likely_keyword(keyword)
