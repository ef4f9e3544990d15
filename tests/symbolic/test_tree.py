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
    hash(node)
    assert "_hash" not in pickle.loads(pickle.dumps(node)).__dict__


def test_members_of_a_family_have_canonical_names():
    assert t.Indexed("p", (k,)).member(lambda _: 3) == t.Var("p_3")
    assert t.Indexed("p", (k, "L"), "^*").member(lambda _: 3) == t.Var("p_{3L}^*")
