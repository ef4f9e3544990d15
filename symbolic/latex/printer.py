"""Trees as LaTeX that reads back as the same tree and that a person can take in only one way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import groupby

from symbolic import tree as t
from symbolic.chance import is_indicator
from symbolic.latex.phrases import EIGENVALUE_PLACES

_RELATIONS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r" \rfloor"), "ceil": (r"\lceil ", r" \rceil")}
_MOMENTS = {"Var": r"\operatorname{Var}", "Cov": r"\operatorname{Cov}", "Corr": r"\operatorname{Corr}"}
_MOMENTS |= {"E": r"\mathbb{E}", "Pr": r"\Pr"}
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|lim)(?![a-z])")
_WORD = re.compile(r"^[A-Za-z]{2,}")


class _Level(IntEnum):
    """How tightly a printed form holds together. An `OPEN` form, such as a sum, swallows the factors after it."""

    QUANTIFIER = 0
    IMPLICATION = 1
    OR = 2
    AND = 3
    RELATION = 4
    SUM = 5
    PRODUCT = 6
    OPEN = 7
    FACTOR = 8
    ATOM = 9


def latex(node: t.Node, beside: Iterable[str] = ()) -> str:
    """`beside` names other variables in scope, so that a constant or a power is not printed like one of them."""
    return _shown(node, set(beside))


def authored(node: t.Node, variables: Iterable[t.Var]) -> str:
    """For pasting where these names are known to be variables, so that `a(1 - b)` needs no dot."""
    known = frozenset(variables)
    return _shown(node, {var.name for var in known}, known)


def _shown(node: t.Node, names: set[str], factors: frozenset[t.Var] = frozenset()) -> str:
    named = [part for part in t.walk(node) if isinstance(part, t.Var | t.Call)]
    names.update(part.name for part in named)
    readable = {}
    for var in named:
        if isinstance(var, t.Var) and t.is_fresh(var):
            written = t.written_name(var)
            is_bound = var not in t.free_variables(node)
            readable[var] = t.Var(t.primed(written, names if is_bound else {written, *names}), var.kind)
            names.add(readable[var].name)
    return _Printer(names, factors).show(t.rewrite(node, lambda part: readable.get(part, part)) if readable else node)


def _may_be_an_argument(bracket: t.Expr) -> bool:
    """Anything but a plain sum, and also a sum such as `t + 1`."""
    inside = bracket.base if isinstance(bracket, t.Pow) else bracket
    return (
        not isinstance(inside, t.Add)
        or (isinstance(inside.terms[0], t.Var) and inside.terms[0].name == "t")
        or (len(inside.terms) == 2 and isinstance(inside.terms[0], t.Var) and not t.free_variables(inside.terms[1]))
    )


def name_latex(name: str) -> str:
    """A name of several letters is set upright, to tell it from a product."""
    return _WORD.sub(r"\\mathrm{\g<0>}", name)


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text) or (left == "|" and "|" in text):
        return rf"\left{left}{text}\right{right.strip()}"
    return f"{left}{text}{right}"


def _script(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9]|\\[A-Za-z]+", text) else f"{{{text}}}"


def _decimal(value: Fraction, places: int) -> str:
    # Decimal, unlike str, prints an integer of any length.
    digits = f"{Decimal(round(abs(value) * Fraction(10) ** places)):f}"
    sign = "-" if value < 0 else ""
    if places < 0:
        return rf"{sign}{digits} \times 10^{{{-places}}}"
    digits = digits.rjust(places + 1, "0")
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits


def _is_negative(expr: t.Expr) -> bool:
    return isinstance(expr, t.Neg) or (isinstance(expr, t.Num) and expr.value < 0)


def _open_indices(term: t.Expr) -> set[str]:
    """The names bound by the sums, products and limits that end a term."""
    if isinstance(term, t.Sum | t.Product | t.Limit):
        return {term.var.name} | _open_indices(term.body)
    return _open_indices(term.factors[-1]) if isinstance(term, t.Mul) else set()


def _states_its_variables(node: t.ForAll | t.Exists | t.ExistsUnique) -> bool:
    """Whether the domain alone shows what is bound, as `0 < x < 1` does."""
    domain = node.domain
    if isinstance(domain, t.Compare):
        subject, others = domain.left, [domain.right]
    elif isinstance(domain, t.Chain) and len(domain.operands) == 3:
        subject, others = domain.operands[1], list(domain.operands[::2])
    else:
        return False
    return node.variables == (subject,) and not any(map(t.free_variables, others))


class _Printer:
    def __init__(self, names: set[str], factors: frozenset[t.Var] = frozenset()) -> None:
        self.names, self.factors = names, factors

    def show(self, node: t.Node, level: _Level = _Level.QUANTIFIER, last: bool = True) -> str:
        """`last` says that no factor follows, so that `\\ln x` needs no brackets."""
        text, own = self._statement(node) if isinstance(node, t.Statement) else self._expression(node, last)
        return text if own >= level else _fenced(text)

    def _list(self, nodes: Iterable[t.Node]) -> str:
        return ", ".join(map(self.show, nodes))

    def _expression(self, node: t.Node, last: bool) -> tuple[str, _Level]:
        match node:
            case t.Num():
                return self._number(node)
            case t.Var(name):
                return name_latex(name), _Level.FACTOR if re.search(r"[\^']|^\\Delta ", name) else _Level.ATOM
            case t.Indexed(stem, subscript, suffix):
                label = " ".join(part if isinstance(part, str) else self.show(part) for part in subscript)
                text = f"{name_latex(stem)}_{_script(label.replace(' , ', ','))}{suffix}"
                return text, _Level.FACTOR if suffix or " " in stem else _Level.ATOM
            case t.Const(name):
                symbol = {"pi": r"\pi", "e": "e", "inf": r"\infty"}[name]
                return rf"\mathrm{{{symbol}}}" if symbol in self.names else symbol, _Level.ATOM
            case t.Add(terms):
                texts = [self._summand(term, terms[at + 1 :]) for at, term in enumerate(terms)]
                signed = [f"- {text[1:]}" if text[0] == "-" else f"+ {text}" for text in texts[1:]]
                return " ".join([texts[0], *signed]), _Level.SUM
            case t.Neg(arg):
                return "-" + self.show(arg, _Level.PRODUCT), _Level.SUM
            case t.Mul(factors):
                return self._product(factors), _Level.PRODUCT
            case t.Div(
                t.Derivative(top, (var,), partial), t.Derivative(t.Apply("ln", (logged,)) as bottom, (other,))
            ) if var == logged == other and getattr(top, "function", "") == "ln":
                d = r"\partial" if partial else "d"
                return rf"\frac{{{d} {self.show(top)}}}{{{d} {self.show(bottom)}}}", _Level.FACTOR
            case t.At(variables, body, values):
                given = self._list(t.Compare(var, "=", value) for var, value in zip(variables, values, strict=True))
                return rf"\left. {self.show(body)} \right|_{{{given}}}", _Level.FACTOR
            case t.Div(numerator, denominator):
                return rf"\frac{{{self.show(numerator)}}}{{{self.show(denominator)}}}", _Level.FACTOR
            case t.Pow(base, exponent):
                return self._power(base, exponent), _Level.FACTOR
            case t.Root(arg, index):
                return rf"\sqrt{'' if index == 2 else f'[{index}]'}{{{self.show(arg)}}}", _Level.FACTOR
            case t.Apply():
                return self._builtin(node, last)
            case t.DefinedMember(_, args, orders, parameters):
                if not args[(own := node.index_count) :]:
                    return self._expression(node.indexed, last)
                return self._call(
                    t.Call(self.show(node.indexed), args[own:], orders[own:], parameters[own:])
                ), _Level.FACTOR
            case t.Call():
                return self._call(node), _Level.FACTOR
            case t.Moment(operator, args) | t.Statistic(operator, args):
                inside = r" \mid ".join(self._list(part) for part in (args, getattr(node, "given", ())) if part)
                return _MOMENTS[operator] + _fenced(inside, *("[]" if operator == "E" else "()")), _Level.FACTOR
            case t.Cases(((t.Compare() | t.Chain() | t.And() as event, _), *_)) if is_indicator(node):
                return r"\mathbf{1}" + _fenced(self.show(event), r"\{", r"\}"), _Level.FACTOR
            case t.Cases(branches):
                rows = r" \\ ".join(f"{self.show(value)} & {self._when(condition)}" for condition, value in branches)
                return rf"\begin{{cases}} {rows} \end{{cases}}", _Level.OPEN
            case t.Guarded(value, condition):
                return self._expression(t.Cases(((condition, value),)), last)
            case t.Matrix(cells):
                rows = r" \\ ".join(" & ".join(map(self.show, row)) for row in cells)
                return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", _Level.ATOM
            case t.Identity(_, size):
                symbol = r"\mathbf{I}" if "I" in self.names else "I"
                return f"{symbol}_{_script(self.show(size))}" if size else symbol, _Level.ATOM
            case t.AnyMatrix(_, rows, columns):
                return rf"{self.show(rows, _Level.FACTOR)} \times {self.show(columns, _Level.FACTOR)}", _Level.SUM
            case t.Entry(matrix, indices):
                head = self.show(matrix, _Level.ATOM)
                label = ",".join(map(self.show, indices))
                return f"{f'{{{head}}}' if '_' in head else head}_{_script(label)}", _Level.ATOM
            case t.Derivative():
                return self._derivative(node)
        return self._binder(node), _Level.OPEN

    def _summand(self, term: t.Expr, later: tuple[t.Expr, ...]) -> str:
        """A sum or limit gets brackets if a later term uses the name that it binds."""
        sign, size = ("-", term.arg) if isinstance(term, t.Neg) else ("", term)
        bound = _open_indices(size)
        if bound and bound & {var.name for var in t.variables_of(*later)}:
            return sign + _fenced(self.show(size))
        return self.show(term, _Level.SUM if _is_negative(term) else _Level.PRODUCT)

    def _operand(self, var: t.Var, body: t.Expr, level: _Level) -> str:
        return self.show(body, _Level.ATOM if var.name in _open_indices(body) else level)

    def _number(self, node: t.Num) -> tuple[str, _Level]:
        value = node.value
        if node.places or value.denominator == 1:
            text, level = _decimal(value, node.places or 0), _Level.ATOM
        else:
            top, bottom = (_decimal(Fraction(abs(part)), 0) for part in value.as_integer_ratio())
            text, level = rf"{'-' if value < 0 else ''}\frac{{{top}}}{{{bottom}}}", _Level.FACTOR
        return text, _Level.SUM if value < 0 else level

    def _product(self, factors: tuple[t.Expr, ...]) -> str:
        texts = [self.show(factor, _Level.FACTOR, last=False) for factor in factors[:-1]]
        texts.append(self.show(factors[-1], _Level.OPEN))
        text = texts[0]
        for before, before_text, after, after_text in zip(factors, texts, factors[1:], texts[1:], strict=False):
            named = isinstance(
                before, t.Var | t.Indexed | t.DefinedMember | t.Const | t.Pow
            ) and not before_text.startswith(("(", r"\le"))
            bracketed = after_text.startswith(("(", r"\left("))
            if (
                after_text[0].isdigit()
                or (
                    named
                    and bracketed
                    and (getattr(before, "base", before) not in self.factors or _may_be_an_argument(after))
                )
                or before_text in ("d", r"\Delta", "0", "1")
                or before_text.startswith("d^")
                or (before_text[-1].isdigit() and isinstance(before, t.Num) and after_text.startswith(r"\frac"))
                or (before_text[-1] == "|" and "|" in "".join(texts[texts.index(before_text) + 1 :]))
            ):
                text += r" \cdot "
            elif not bracketed or isinstance(after, t.Pow) and before_text[-1] not in ")0123456789":
                text += " "
            text += after_text
        return text

    def _power(self, base: t.Expr, exponent: t.Expr) -> str:
        text, script = self.show(base, _Level.ATOM), self._exponent(exponent)
        if isinstance(base, t.Var):
            label_like = isinstance(exponent, t.Var) and exponent.kind != "integer" and re.fullmatch("[A-Z]", script)
            if (label_like or f"{base.name}^{script.replace(' ', '')}" in self.names) and text[0] != "(":
                text = f"({text})"
        return f"{text}^{script}"

    def _exponent(self, exponent: t.Expr) -> str:
        if isinstance(exponent, t.Num) and not exponent.places and exponent.value.denominator > 1:
            return f"{{{exponent.value}}}"
        return _script(self.show(exponent))

    def _builtin(self, node: t.Apply, last: bool) -> tuple[str, _Level]:
        function, args = node.function, node.args
        if function in _FENCES:
            return _fenced(self.show(args[0]), *_FENCES[function]), _Level.ATOM
        if function == "exp" and "e" not in self.names and t.free_variables(node):
            exponent = self.show(args[0])
            if not _TALL.search(exponent):
                return f"e^{_script(exponent)}", _Level.FACTOR
        if function == "factorial":
            return self.show(args[0], _Level.ATOM) + "!", _Level.FACTOR
        if function == "binom":
            return rf"\binom{{{self.show(args[0])}}}{{{self.show(args[1])}}}", _Level.ATOM
        if function in ("max", "min"):
            return "\\" + function + _fenced(self._list(args), r"\{", r"\}"), _Level.FACTOR
        if function == "transpose":
            return self.show(args[0], _Level.ATOM) + r"^\top", _Level.FACTOR
        if function in ("sign", "tr"):
            return rf"\operatorname{{{function}}}" + _fenced(self.show(args[0])), _Level.FACTOR
        head = rf"\log_{{{self.show(args[0])}}}" if function == "log" else "\\" + function
        argument = args[-1]
        text, level = self._expression(argument, True)
        simple = level == _Level.ATOM and isinstance(argument, t.Var | t.Num | t.Const | t.Matrix)
        if last and simple and function not in ("Gamma", "Phi", "phi", "exp"):
            return f"{head} {text}", _Level.OPEN
        return head + _fenced(text), _Level.FACTOR

    def _call(self, node: t.Call) -> str:
        head, order = name_latex(node.name), sum(node.orders)
        if order and len(node.orders) == 1:
            head = f"{{{head}}}" if re.search(r"[\^']", head) else head
            head += "'" * order if order <= 3 else f"^{{({order})}}"
        elif order:
            pairs = zip(node.parameters, node.orders, strict=True)
            label = " ".join(name_latex(parameter) for parameter, count in pairs for _ in range(count))
            label = re.sub(r"(?<![a-z]{2}) (?=[A-Za-z])", "", label)
            head = (f"{{{head}}}" if re.search(r"[_^']", head) else head) + "_" + _script(label)
        return head + _fenced(self._list(node.args))

    def _when(self, condition: t.Statement) -> str:
        return r"\text{otherwise}" if condition == t.TRUE else r"\text{if } " + self.show(condition, _Level.OR)

    def _derivative(self, node: t.Derivative) -> tuple[str, _Level]:
        d = r"\partial" if node.partial else "d"
        steps = []
        for var, run in groupby(node.variables):
            text, count = self.show(var), len(list(run))
            stacked = count > 1 and self._expression(var, True)[1] == _Level.ATOM
            steps += [f"{text}^{_script(str(count))}"] if stacked else [text] * count

        def differential(text: str) -> str:
            return f"{d} {text}" if node.partial else d + text

        below = r" \, ".join(map(differential, steps))
        above = d if len(node.variables) == 1 else f"{d}^{_script(str(len(node.variables)))}"
        if isinstance(node.body, t.Var | t.Call):
            body = self.show(node.body)
            return rf"\frac{{{differential(body) if above == d else f'{above} {body}'}}}{{{below}}}", _Level.FACTOR
        return rf"\frac{{{above}}}{{{below}}}" + _fenced(self.show(node.body)), _Level.OPEN

    def _binder(self, node: t.Node) -> str:
        match node:
            case t.Sum(var, body, lower, upper) | t.Product(var, body, lower, upper):
                is_sum = isinstance(node, t.Sum)
                below = f"{self.show(var)}={self.show(lower)}"
                match body:
                    case t.Cases(((t.Compare(left) as test, term), (t.TRUE, rest))) if left == var:
                        if rest == (t.ZERO if is_sum else t.ONE):
                            below, body = f"{below}, {self.show(test)}", term
                head = rf"\{'sum' if is_sum else 'prod'}_{{{below}}}^{{{self.show(upper)}}}"
                return f"{head} {self._operand(var, body, _Level.PRODUCT if is_sum else _Level.OPEN)}"
            case t.Integral(var, body, lower, upper):
                head = rf"\int_{{{self.show(lower)}}}^{{{self.show(upper)}}}"
                return rf"{head} {self.show(body, _Level.PRODUCT)} \, d{self.show(var)}"
            case t.Limit(var, body, point, side):
                target = f"{self.show(point, _Level.ATOM)}^{side}" if side else self.show(point)
                return rf"\lim_{{{self.show(var)} \to {target}}} {self._operand(var, body, _Level.PRODUCT)}"
            case t.Extremum(body=body, operator=operator):
                head = "\\" + operator.replace("arg", "arg\\")
                return f"{head}_{{{self._range(node)}}}{_fenced(self.show(body))}"
            case t.Solution(variables, conditions, position):
                listed = "; ".join(map(self.show, conditions))
                return rf"\text{{the }} {self.show(variables[position])} \text{{ at which }} {listed}"
            case t.Implied(position=position, names=names):
                return name_latex(names[position])
        raise TypeError(f"no LaTeX for {node!r}")

    def _range(self, node: t.Extremum) -> str:
        domain = node.domain
        sides = domain.operands if isinstance(domain, t.Chain) else domain.children
        subject = sides[1:-1] if isinstance(domain, t.Chain) else sides[:1] if isinstance(domain, t.Compare) else ()
        if subject == node.variables and len(subject) == 1:
            return self.show(domain)
        return ("" if domain == t.TRUE else f"{_fenced(self.show(domain))}, ") + self._list(node.variables)

    def _statement(self, node: t.Statement) -> tuple[str, _Level]:
        match node:
            case t.Optimal(chosen, objective, constraint, sense):
                text = rf"{self._list(chosen)} \text{{ {sense}imise{'s' * (len(chosen) == 1)} }} {self.show(objective)}"
                limits = rf" \text{{ subject to }} {self.show(constraint)}" if constraint != t.TRUE else ""
                return text + limits, _Level.QUANTIFIER
            case t.And(args):
                return r" \text{ and } ".join(self.show(arg, _Level.RELATION) for arg in args), _Level.AND
            case t.Or(args):
                return r" \text{ or } ".join(self.show(arg, _Level.RELATION) for arg in args), _Level.OR
            case t.Implies(left, right) | t.Iff(left, right):
                arrow = r"\iff" if isinstance(node, t.Iff) else r"\implies"
                return f"{self.show(left, _Level.OR)} {arrow} {self.show(right, _Level.OR)}", _Level.IMPLICATION
            case t.Near():
                return self._near(node), _Level.QUANTIFIER
            case t.ForAll() | t.Exists() | t.ExistsUnique():
                return self._quantified(node), _Level.QUANTIFIER
            case t.Shape(var, expr, shape, strict, domain):
                words = f"strictly {shape}" if strict else shape
                text = rf"{self.show(expr)} \text{{ is {words} in }} {self.show(var)}"
                if domain != t.TRUE:
                    return rf"{text} \text{{ where }} {self.show(domain, _Level.OR)}", _Level.QUANTIFIER
                return text, _Level.RELATION
        return self._relation(node), _Level.RELATION

    def _quantified(self, node: t.ForAll | t.Exists | t.ExistsUnique) -> str:
        if _states_its_variables(node):
            binder = self.show(node.domain)
        else:
            binder = self._list(node.variables)
            binder += "" if node.domain == t.TRUE else r" \text{ with } " + self.show(node.domain, _Level.OR)
        if not isinstance(node, t.ForAll):
            return rf"\exists{'!' * isinstance(node, t.ExistsUnique)}\, {binder} : {self.show(node.body, _Level.OR)}"
        return rf"{self.show(node.body, _Level.OR)} \text{{ for all }} {binder}"

    def _near(self, node: t.Near) -> str:
        var, point, body = self.show(node.var), self.show(node.point), node.body
        if isinstance(body, t.Remainder):
            order = ("o" if body.little else "O") + _fenced(self.show(body.order))
            right = order if body.right == t.ZERO else f"{self.show(body.right)} + {order}"
            target = f"{self.show(node.point, _Level.ATOM)}^{node.side}" if node.side else point
            return rf"{self.show(body.left)} = {right} \text{{ as }} {var} \to {target}"
        said = self.show(body, _Level.OR)
        if node.point == t.INFINITY:
            return rf"{said} \text{{ for all sufficiently large }} {var}"
        if (node.point, node.side) == (t.ZERO, "+"):
            return rf"{said} \text{{ for all sufficiently small }} {var} > 0"
        bound = {"+": f" > {point}", "-": f" < {point}", "": ""}[node.side]
        return rf"{said} \text{{ for all }} {var}{bound} \text{{ sufficiently close to }} {point}"

    def _relation(self, node: t.Statement) -> str:
        match node:
            case t.Truth(value):
                return r"\text{true}" if value else r"\text{false}"
            case t.Compare(left, op, right):
                return f"{self.show(left)} {_RELATIONS[op]} {self.show(right)}"
            case t.Chain(operands, ops):
                links = (f" {_RELATIONS[op]} {self.show(side)}" for op, side in zip(ops, operands[1:], strict=True))
                return self.show(operands[0]) + "".join(links)
            case t.Approx(expr, value, places):
                return rf"{self.show(expr)} \approx {_decimal(value, places)}"
            case t.Not(arg):
                return r"\text{not } " + _fenced(self.show(arg))
            case t.MatrixProperty(matrix, quality, None):
                return rf"{self.show(matrix)} \text{{ is {quality}}}"
            case t.MatrixProperty(matrix, quality, count):
                place = next(words for words, short in EIGENVALUE_PLACES.items() if short == quality)
                return rf"{self.show(matrix)} \text{{ has {count} eigenvalue{'s' * (count != 1)} {place}}}"
            case t.IsInteger(expr):
                return rf"{self.show(expr)} \in \mathbb{{Z}}"
            case t.Defined(expr):
                verb = "converges" if isinstance(expr, t.Sum | t.Product | t.Integral | t.Limit) else "is finite"
                is_finite = isinstance(expr, t.Sum | t.Product) and t.INFINITY not in t.walk(expr.lower, expr.upper)
                verb = "is defined" if node.said_defined or is_finite else verb
                return rf"{self.show(expr)} \text{{ {verb}}}"
        raise TypeError(f"no LaTeX for {node!r}")
