"""Trees back in the paper's own notation."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import ARGUMENT, INDEX, OPERAND, SLOT
from symbolic import tree as t
from symbolic.latex.printer import latex
from symbolic.tree import Call, Node, Var

_SIGNS = {t.Sum: r"\sum", t.Product: r"\prod", t.Integral: r"\int"}


@lru_cache(maxsize=1 << 14)
def shown(node: Node) -> str:
    return latex(printable(node))


def printable(node: Any) -> Any:
    """A tree for the printer, in which each symbol and operator is one name."""
    if isinstance(node, Var) and node.name.startswith(atoms.BOUND):
        return Var(rf"\iota_{node.name.count(atoms.BOUND)}")
    if isinstance(node, Var):
        return Var(node.name.lstrip(atoms.MARKS + atoms.OPAQUE))
    if isinstance(node, Call):
        return _operator(node) if atoms.is_operator(node) else _symbol(node)
    if isinstance(node, t.Sum | t.Product | t.Integral) and node.lower == node.upper:
        over = shown(node.lower).replace(atoms.OWN, f"{shown(node.var)} ")
        over = over or f"_{{{shown(node.var)}}}" * (not isinstance(node, t.Integral))
        closing = rf" \, d{shown(node.var)}" * isinstance(node, t.Integral)
        return Var(rf"{_SIGNS[type(node)]}{over} \left[{shown(node.body)}\right]{closing}")
    return node.map(printable)


def _filled(template: str, indices: list[t.Expr]) -> str:
    name = re.split("[¦¶¤]", template.lstrip(atoms.MARKS + atoms.OPAQUE))[0]
    name = re.sub(r"(\\[A-Za-z]+)(?=[#@])", r"\1 ", name)
    for index in indices:
        name = name.replace(SLOT, re.sub(r" ?([-+]) ?", r"\1", shown(index)) + " " * shown(index)[1:].isalpha(), 1)
    return re.sub(r"([_^])\{(\w)\}", r"\1\2", name)


def _symbol(call: Call) -> t.Expr:
    indices, arguments = atoms.in_role(call, INDEX), atoms.in_role(call, ARGUMENT)
    if call.name.startswith(atoms.EVENT):
        *first, last = map(shown, arguments)
        return Var(" ".join((*first, call.name[1:], last)))
    name, orders = _filled(call.name, indices), call.orders[len(indices) :]
    dots = sum(call.orders[: len(indices)])
    if dots:
        name = re.sub(r"^[^_^']+", lambda stem: rf"\{'d' * dots}ot{{{stem[0]}}}", name)
    if not arguments:
        return Var(name)
    if atoms.GIVEN in call.name and not any(orders):
        bar, parts = (
            int(call.name.partition(atoms.MEANS)[0].partition(atoms.GIVEN)[2]),
            [shown(part) for part in arguments],
        )
        sign = r"\|" if "KL" in name else r"\mid"
        return Var(f"{name}({', '.join(parts[:bar])} {sign} {', '.join(parts[bar:])})")
    return Call(name, tuple(map(printable, arguments)), orders, tuple(str(n + 1) for n in range(len(orders))))


def _operator(call: Call) -> t.Expr:
    operands = [printable(part) for part in atoms.in_role(call, OPERAND)]
    if call.name == atoms.KERNEL:
        return operands[0]
    if call.name == atoms.VECTOR_PRODUCT:
        return Var(rf"({latex(operands[0])}) \cdot ({latex(operands[1])})")
    if call.name.startswith(atoms.WORD):
        return t.Mul(tuple(operands))
    if call.name.startswith(atoms.TABLE):
        width = int(call.name.removeprefix(atoms.TABLE))
        return t.Matrix(tuple(tuple(operands[at : at + width]) for at in range(0, len(operands), width)))
    if call.name == atoms.INNER or call.name.startswith(r"\langle"):
        below = _filled(call.name, atoms.in_role(call, INDEX)).partition(r"\rangle")[2]
        return Var(rf"\langle {', '.join(map(latex, operands))} \rangle{below}")
    if call.name in (atoms.TRANSPOSE, atoms.INVERSE, atoms.POWER):
        return t.Pow(
            operands[0], operands[1] if operands[1:] else -t.ONE if call.name == atoms.INVERSE else Var(r"\top")
        )
    name, _, given = _filled(call.name, atoms.in_role(call, INDEX)).partition("|")
    inside = ", ".join(map(latex, operands)) + rf" \mid {given}" * bool(given)
    return Var(rf"{name}\left[{inside}\right]")
