from random import Random

from proofs_check.manuscript.lexing import PARAGRAPH, is_run, lex, signs_of
from symbolic.latex.lexemes import scan


def test_a_run_of_prose_holds_just_the_signs_that_it_stands_for():
    random, runs = Random(0), 0
    for _ in range(500):
        spaces = random.sample([" ", "\n", "\t", "\xa0", "\n\n"], random.randint(1, 3))
        pieces = ["word", "x+1", "α", "2", *spaces] * 8 + [r"\alpha", "{", "$", "\\ "]
        text = "".join(random.choices(pieces, k=80)) + " and so on"
        lexemes = lex(text, 7)
        runs += sum(map(is_run, lexemes))
        signs = [sign for part in lexemes for sign in (signs_of(part) if is_run(part) else [part])]
        assert [sign[:2] for sign in signs if sign.text != PARAGRAPH] == [sign[:2] for sign in scan(text, 7, False)]
    assert runs > 100
