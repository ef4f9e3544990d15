import pickle

from symbolic import tree as t

x, y, k = t.Var("x"), t.Var("y"), t.Var("k", "integer")


def test_constructors_keep_what_operators_tidy():
    assert t.Div(x, x) != t.ONE
    assert t.Mul((t.ZERO, x)) != 0 * x == t.ZERO


def test_substitution_does_not_capture():
    integral = t.substitute(t.Integral(x, x * y, t.ZERO, t.ONE), {y: x})
    assert t.free_variables(integral) == {x}
    assert integral.body == integral.var * x


def test_a_bound_lies_outside_its_binder():
    integral = t.Integral(x, x, t.ZERO, x)
    assert t.free_variables(integral) == {x}
    assert t.substitute(integral, {x: y}) == t.Integral(x, x, t.ZERO, y)


def test_a_cached_hash_is_not_pickled():
    node = x + y
    node._hash += 1
    assert hash(pickle.loads(pickle.dumps(node))) == hash(x + y)


def test_how_a_node_was_written_survives_pickling():
    copy = pickle.loads(pickle.dumps(t.Neg(t.Num(t.ONE.value, places=2, span=t.Span(1, 5)))))
    assert (copy.arg.places, copy.arg.span) == (2, (1, 5))


def test_map_reaches_each_child_whatever_holds_it():
    def built(a):
        return [
            t.Add((a, k)),
            t.Div(k, a),
            t.Root(a, 3),
            t.Call("f", (k, a), (0, 0), ("u", "v")),
            t.Chain((k, a, k), ("<", "<")),
            t.Derivative(a, (k, a)),
            t.Matrix(((a, k), (k, a))),
            t.Identity(a),
            t.Indexed("p", ("L", a)),
        ]

    for old, new in zip(built(x), built(y), strict=True):
        assert old.map(lambda child: child) is old
        assert old.map(lambda child: y if child == x else child) == new != old


def test_members_of_a_family_have_canonical_names():
    assert t.Indexed("p", (k,)).member(lambda _: 3) == t.Var("p_3")
    assert t.Indexed("p", (k, "L"), "^*").member(lambda _: 3) == t.Var("p_{3L}^*")
