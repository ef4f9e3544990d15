"""Matrix arithmetic, written out entry by entry. Nothing is simplified, so no side condition is lost."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import side_conditions
from symbolic.expand.errors import ExpansionError
from symbolic.tree import Expr, Matrix, Node

MAX_ORDER, MAX_POWER = 8, 64
NO_SIZE = "nothing says which size of identity `I` is; write it out, or add `real I` if it is a number"


class Misfit(ExpansionError):
    """The operation has no meaning for matrices of these sizes."""


def written_out(node: Node) -> Node:
    """A node with a matrix among its children, as a matrix, a number or a statement about entries."""
    if any(max(_size(child)) > MAX_ORDER for child in node.children if isinstance(child, Matrix)):
        raise ExpansionError(f"a matrix may have at most {MAX_ORDER} rows and columns")
    if any(isinstance(child, t.Identity) for child in node.children):
        return _with_identity(node)
    match node:
        case t.Apply("transpose", (Matrix(rows),)):
            return Matrix(tuple(zip(*rows, strict=True)))
        case t.Apply("tr", (Matrix() as matrix,)):
            return _beside(_total([row[n] for n, row in enumerate(square(matrix).rows)]), matrix)
        case t.Compare(left, "=" | "!=" as op, right) if t.ZERO in (left, right):
            given = right if left == t.ZERO else left
            assert isinstance(given, Matrix)
            return written_out(t.Compare(given, op, _each(lambda _: t.ZERO, given)))
        case t.Div(Matrix() as matrix, Matrix(((bottom,),))):
            return _each(lambda entry: t.Div(entry, bottom), matrix)
        case t.Add(terms) if all(isinstance(term, Matrix) and _size(term) == (1, 1) for term in terms):
            return _each(lambda *entries: t.Add(entries), *terms)  # type: ignore[arg-type]
        case t.Apply("det" | "abs" as name, (Matrix() as matrix,)) if name == "det" or _size(matrix)[0] > 1:
            return determinant(square(matrix))
        case t.Mul(factors):
            return reduce(_product, factors)
        case t.Neg(Matrix() as matrix):
            return _each(t.Neg, matrix)
        case t.Div(Matrix() as matrix, bottom) if not isinstance(bottom, Matrix):
            return _each(lambda entry: t.Div(entry, bottom), matrix)
        case t.Pow(Matrix() as matrix, exponent) if (power := _small_power(exponent)) is not None:
            return _power(square(matrix), power)
    if all(_size(child) == (1, 1) for child in node.children if isinstance(child, Matrix)):
        return node.map(as_number)
    matrices = [child for child in node.children if isinstance(child, Matrix)]
    if isinstance(node, t.Defined):
        return t.all_of(t.Defined(entry) for row in matrices[0].rows for entry in row)
    if isinstance(node, t.Sum | t.Integral | t.Limit) and matrices == [node.body]:
        return _each(lambda entry: replace(node, body=entry), *matrices)
    if len(matrices) == len(node.children) and len(set(map(_size, matrices))) == 1:
        if isinstance(node, t.Add):
            return _each(lambda *entries: t.Add(entries), *matrices)
        if isinstance(node, t.Compare) and node.op in ("=", "!="):
            first, second = ([entry for row in matrix.rows for entry in row] for matrix in matrices)
            equal = t.And(tuple(t.Compare(a, "=", b) for a, b in zip(first, second, strict=True)))
            return equal if node.op == "=" else t.negate(equal)
    raise Misfit(
        "matrices can be added or set equal when their sizes agree, multiplied, raised to a whole power, "
        r"transposed, or put under \det or tr; write anything else entry by entry"
    )


def as_number(node: t.N) -> t.N:
    """A 1 × 1 matrix as its entry, and anything else as it is."""
    return node.rows[0][0] if isinstance(node, Matrix) and _size(node) == (1, 1) else node  # type: ignore[return-value]


def _small_power(exponent: Expr) -> int | None:
    if not all(isinstance(part, t.Num | t.Add | t.Neg | t.Mul) for part in t.walk(exponent)):
        return None
    power = rational.normal(exponent)
    return (
        int(power.value) if isinstance(power, t.Num) and t.is_integer(power) and abs(power.value) <= MAX_POWER else None
    )


def _power(matrix: Matrix, power: int) -> Node:
    if power:
        return written_out(t.Mul((matrix if power > 0 else _inverse(matrix),) * abs(power)))
    order = range(len(matrix.rows))
    return Matrix(tuple(tuple(_beside(t.as_expr(int(i == j)), matrix) for j in order) for i in order))


def entry(matrix: Expr, indices: Sequence[int | None]) -> Expr:
    """It is undefined wherever any entry of the matrix is."""
    if not isinstance(matrix, Matrix):
        raise ExpansionError("only a matrix has entries; declare the subscripted name with `real` if it is another")
    rows, columns = _size(matrix)
    entries = [part for row in matrix.rows for part in row]
    match indices:
        case [int(place)] if 1 in (rows, columns) and 1 <= place <= len(entries):
            value = entries[place - 1]
        case [int(row), int(column)] if 1 <= row <= rows and 1 <= column <= columns:
            value = matrix.rows[row - 1][column - 1]
        case _:
            raise ExpansionError(f"a {rows} by {columns} matrix has no such entry; give its row and column as numbers")
    return _beside(value, matrix)


def of_any_entries(matrix: t.AnyMatrix) -> Matrix:
    rows, columns = (rational.normal(size) for size in (matrix.rows, matrix.columns))
    if not (isinstance(rows, t.Num) and isinstance(columns, t.Num)):
        raise ExpansionError(f"the size of {matrix.name} is not given, so only a claim can speak of it")
    if not all(t.is_integer(size) and 0 < size.value <= MAX_ORDER for size in (rows, columns)):
        raise ExpansionError(f"a matrix has from 1 to {MAX_ORDER} rows and columns, unless its size is left open")
    stem = f"{{{matrix.name}}}" if "_" in matrix.name else matrix.name
    across, down = (range(1, int(size.value) + 1) for size in (columns, rows))
    return Matrix(tuple(tuple(t.Var(f"{stem}_{{{i},{j}}}") for j in across) for i in down))


def _with_identity(node: Node) -> Node:
    """Multiples of the identity combine as numbers do, until one meets a matrix or is given a size."""
    identities = [child for child in node.children if isinstance(child, t.Identity)]
    matrices = [child for child in node.children if isinstance(child, Matrix)]
    if unclear := next((one.size for one in identities if isinstance(one.size, t.Var) and one.size.name != "n"), None):
        name = f"I_{unclear.name}"
        raise ExpansionError(f"`{name}` may be an identity or a number; write `I`, or add `real {name}`")
    sizes = {int(one.size.value) for one in identities if isinstance(one.size, t.Num)}
    scaled = node.map(lambda child: child.scale if isinstance(child, t.Identity) else child)
    if isinstance(node, t.Div) and node.denominator in identities:
        raise ExpansionError("nothing can be divided by the identity matrix; add `real I` if it is a number")
    if not sizes and matrices and isinstance(node, t.Mul):
        product, ends = written_out(scaled), (node.factors[0], node.factors[-1])
        # In `x'x I` it is not between two matrices, so nothing has given it a size yet.
        is_open = as_number(product) is not product and any(end in identities for end in ends)
        return t.Identity(as_number(product)) if is_open else product  # type: ignore[arg-type]
    is_power = isinstance(node, t.Pow) and isinstance(node.base, t.Identity)
    if not sizes and not matrices and (is_power or isinstance(scaled, t.Add | t.Mul | t.Neg | t.Div)):
        if isinstance(node, t.Add) and len(identities) < len(node.terms):
            raise ExpansionError("a number cannot be added to a matrix; multiply it by `I`")
        return t.Identity(scaled)  # type: ignore[arg-type]
    size = min(sizes, default=_size(matrices[0])[0] if matrices else 0)
    if not (sizes or size > 1) or size > MAX_ORDER:
        raise ExpansionError(NO_SIZE)

    def sized(child: Node) -> Node:
        if not isinstance(child, t.Identity):
            return child
        order = range(int(child.size.value) if isinstance(child.size, t.Num) else size)
        return Matrix(tuple(tuple(child.scale if i == j else t.ZERO for j in order) for i in order))

    return written_out(node.map(sized))


def _beside(value: Expr, matrix: Matrix) -> Expr:
    entries = (part for row in matrix.rows for part in row)
    others = [t.Defined(other) for other in entries if not set(side_conditions(other)) <= set(side_conditions(value))]
    return t.Guarded(value, t.all_of(others)) if others else value


def _size(matrix: Matrix) -> tuple[int, int]:
    return len(matrix.rows), len(matrix.rows[0])


def square(matrix: Matrix) -> Matrix:
    rows, columns = _size(matrix)
    if rows != columns:
        raise Misfit(f"a {rows} by {columns} matrix has no determinant, inverse or power")
    return matrix


def _each(combine: Callable[..., Expr], *matrices: Matrix) -> Matrix:
    return Matrix(tuple(tuple(map(combine, *rows)) for rows in zip(*(m.rows for m in matrices), strict=True)))


def _total(terms: list[Expr]) -> Expr:
    return t.Add(tuple(terms)) if len(terms) > 1 else terms[0]


def _product(left: Expr, right: Expr) -> Expr:
    if not isinstance(left, Matrix):
        return _each(lambda entry: t.Mul((left, entry)), right) if isinstance(right, Matrix) else t.Mul((left, right))
    if not isinstance(right, Matrix):
        return _product(right, left)
    if _size(left)[1] != _size(right)[0] and (1, 1) in (_size(left), _size(right)):
        number, other = (left, right) if _size(left) == (1, 1) else (right, left)
        return _product(number.rows[0][0], other)
    if _size(left)[1] != _size(right)[0]:
        raise Misfit("a {} by {} matrix cannot multiply a {} by {} one".format(*_size(left), *_size(right)))
    columns = list(zip(*right.rows, strict=True))
    return Matrix(
        tuple(
            tuple(_total([t.Mul(pair) for pair in zip(row, column, strict=True)]) for column in columns)
            for row in left.rows
        )
    )


def determinant(matrix: Matrix) -> Expr:
    """Laplace's expansion, with each minor built once."""
    minors: dict[tuple[int, ...], Expr] = {}

    def minor(columns: tuple[int, ...]) -> Expr:
        row = matrix.rows[-len(columns)]
        if len(columns) == 1:
            return row[columns[0]]
        if columns not in minors:
            terms = [t.Mul((row[c], minor(columns[:n] + columns[n + 1 :]))) for n, c in enumerate(columns)]
            minors[columns] = t.Add(tuple(t.Neg(term) if n % 2 else term for n, term in enumerate(terms)))
        return minors[columns]

    return minor(tuple(range(len(matrix.rows)))) if matrix.rows else t.ONE


def _inverse(matrix: Matrix) -> Matrix:
    def cofactor(i: int, j: int) -> Expr:
        minor = determinant(Matrix(tuple(row[:j] + row[j + 1 :] for n, row in enumerate(matrix.rows) if n != i)))
        return t.Neg(minor) if (i + j) % 2 else minor

    order, whole = range(len(matrix.rows)), determinant(matrix)
    return Matrix(tuple(tuple(t.Div(cofactor(j, i), whole) for j in order) for i in order))
