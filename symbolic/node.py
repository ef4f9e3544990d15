"""The base of the tree's nodes: what makes two of them equal, and how one is built and rebuilt.

Every algorithm spends much of its time here. So a node works out its hash and its children once, as it is built.
Nodes are frozen: the type checker refuses an assignment to a field.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import MISSING, Field, dataclass, field, fields
from operator import is_
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar, dataclass_transform

N = TypeVar("N", bound="Node")

# The annotations from which a constructor can tell the children. Any other field is searched for them.
_ONE = ("Node", "Expr", "Statement", "Var")
_MANY = tuple(f"tuple[{name}, ...]" for name in _ONE)
_NONE = ("str", "int", "bool", "Fraction", "Kind", "Op", "tuple[int, ...]", "tuple[str, ...]")
_KEPT_TEXT = 1_000


class Span(NamedTuple):
    """Offsets into the text that was read."""

    start: int
    end: int


def _constructor(cls: type[Node], specs: tuple[Field[Any], ...]) -> Callable[..., None]:
    """Written out for the class, as `dataclass` does it."""

    def parameter(spec: Field[Any]) -> str:
        return spec.name if spec.default is MISSING else f"{spec.name}=defaults[{spec.name!r}]"

    def children(spec: Field[Any]) -> str:
        if spec.type in _NONE or str(spec.type).startswith("Literal["):
            return ""
        many = spec.name if spec.type in _MANY else f"nodes_in(({spec.name},))"
        return f"{spec.name}," if spec.type in _ONE else f"*{many},"

    own, written = [spec for spec in specs if not spec.kw_only], [spec for spec in specs if spec.kw_only]
    parts, inside = "".join(f"{spec.name}," for spec in own), "".join(map(children, own))
    is_flat = inside.startswith("*") and inside[1:-1].isidentifier()
    lines = [
        f"def __init__(self, {', '.join([*map(parameter, own), '*', *map(parameter, written)])}):",
        *(f"self.{spec.name} = {spec.name}" for spec in specs),
        f"self._parts = parts = ({parts})",
        f"self.children = {'parts' if inside == parts else inside[1:-1] if is_flat else f'({inside})'}",
        f"self._hash = hash(({cls.__name__!r}, parts))",
    ]
    scope: dict[str, Any] = {"defaults": {spec.name: spec.default for spec in specs}, "nodes_in": nodes_in}
    exec("\n    ".join(lines), scope)
    return scope["__init__"]


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node_class(cls: type[N]) -> type[N]:
    # `dataclass` is slow to make up a missing docstring.
    cls.__doc__ = cls.__doc__ or cls.__name__
    specs = fields(dataclass(init=False, eq=False, repr=False)(cls))
    cls._fields = tuple(spec.name for spec in specs if not spec.kw_only)
    cls._written = tuple(spec.name for spec in specs if spec.kw_only)

    def first_init(self: N, *parts: Any, **named: Any) -> None:
        """Most runs build few kinds of node, so each constructor is written at its first use."""
        cls.__init__ = _constructor(cls, specs)  # type: ignore[method-assign]
        cls.__init__(self, *parts, **named)

    cls.__init__ = first_init  # type: ignore[assignment, method-assign]
    return cls


@node_class
class Node:
    """Nodes are equal when their positional fields are; keyword-only fields just record how they were written."""

    span: Span | None = field(default=None, kw_only=True)
    # Worked out on demand. A type comment keeps each from being a field.
    _token = None  # type: Any
    _free = None  # type: frozenset[Any] | None
    _text = None  # type: str | None
    _random = None  # type: bool | None
    if TYPE_CHECKING:
        _fields: ClassVar[tuple[str, ...]]
        _written: ClassVar[tuple[str, ...]]
        _parts: ClassVar[tuple[Any, ...]]
        _hash: ClassVar[int]
        children: ClassVar[tuple[Node, ...]]

    def parts(self) -> tuple[Any, ...]:
        return self._parts

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: Any) -> bool:
        if self is other:
            return True
        if type(self) is not type(other) or self._hash != other._hash:
            return False
        if not self.children:
            return self._parts == other._parts
        # Nodes found equal share a token, so that trees with shared parts compare in linear time.
        if self._token is None or self._token is not other._token:
            if self._parts != other._parts:
                return False
            self._token = other._token = other._token or self._token or object()
        return True

    def __ne__(self, other: Any) -> bool:
        return type(self) is not type(other) or self._hash != other._hash or not self.__eq__(other)

    def __repr__(self) -> str:
        # Atoms are sorted by this text.
        text = self._text or f"{type(self).__name__}({', '.join(map(repr, self._parts))})"
        if len(text) < _KEPT_TEXT:
            self._text = text
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        # String hashes differ between processes, so a node is built anew there.
        return _restored, (type(self), self._parts, *[getattr(self, name) for name in self._written])

    def map(self, change: Callable[[Any], Node]) -> Self:
        """This node with `change` applied to each child, a binder's own variables included."""
        old, parts = self.children, self._parts
        if not old:
            return self
        new = [change(child) for child in old]
        if all(map(is_, new, old)):
            return self
        make: Callable[..., Self] = type(self)
        if old is parts:
            return make(*new, span=self.span)
        if old is parts[0]:
            return make(tuple(new), *parts[1:], span=self.span)
        if parts[1:] and old is parts[1]:
            return make(parts[0], tuple(new), *parts[2:], span=self.span)
        supply = iter(new)
        return make(*mapped(parts, lambda _: next(supply)), span=self.span)


def _restored(cls: type[N], parts: tuple[Any, ...], *written: Any) -> N:
    return cls(*parts, **dict(zip(cls._written, written, strict=True)))


def nodes_in(parts: tuple[Any, ...]) -> Iterator[Node]:
    for part in parts:
        if isinstance(part, Node):
            yield part
        elif isinstance(part, tuple):
            yield from nodes_in(part)


def mapped(parts: tuple[Any, ...], change: Callable[[Any], Node]) -> tuple[Any, ...]:
    new = [change(p) if isinstance(p, Node) else mapped(p, change) if isinstance(p, tuple) else p for p in parts]
    return parts if all(map(is_, new, parts)) else tuple(new)
