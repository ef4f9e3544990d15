"""Random formulas, written with every brace in place, so that two have the same tree if they have the same tokens."""

import re
from random import Random

LATIN = "abcdfghijklmnpqrstuvwxyzABCDFGHKLMNPQRSTUVWXYZ"
GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi varphi chi psi omega"
)
CAPITALS = "Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega"
ORDERS = r"= = = = = < > \le \ge \ne"
RELATIONS = ORDERS + r" \approx \equiv \in \to \sim \notin \implies \iff"
FENCES = [("(", ")")] * 4 + [("[", "]"), ("[", "]"), (r"\{", r"\}"), ("|", "|"), (r"\|", r"\|")]
FENCES += [(r"\lfloor", r"\rfloor"), (r"\langle", r"\rangle")]

# What makes no difference to the tree.
_LAYOUT = re.compile(
    r"\\(?:left|right)(?![a-z])\.?|\\[bB]igg?[lr]?(?![a-z])|\\(?:label|tag)\{[^}]*\}|\\(?:q?quad|nonumber|[,;!])"
    r"|\\(?:begin|end)\{(?:equation|align|aligned|gather|multline|split)\*?\}|\\[][]"
)
_SAME = {r"\widehat": r"\hat", r"\widetilde": r"\tilde", r"\overline": r"\bar", r"\cdots": r"\dots", r"\mid": "|"}
_SAME |= {r"\ldots": r"\dots", r"\dfrac": r"\frac", r"\tfrac": r"\frac", r"\text": r"\mathrm", r"\mathscr": r"\mathcal"}


def tokens(latex: str) -> list[str]:
    found, tables = [], 0
    for token in re.findall(r"\\[a-zA-Z]+|\\.|\S", _LAYOUT.sub(" ", latex.replace(r"\\", r" \row "))):
        tables += (token == r"\begin") - (token == r"\end")
        if token != "&" or tables:
            found.append(_SAME.get(token, token))
    return found


class Formulas:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def pick(self, words: str) -> str:
        return self.random.choice(words.split())

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def letter(self) -> str:
        if self.chance(0.65):
            return self.random.choice(LATIN)
        return "\\" + self.pick(GREEK if self.chance(0.8) else CAPITALS)

    def number(self) -> str:
        return self.pick(f"1 1 2 2 3 0 {self.random.randint(4, 999)} 0.{self.random.randint(1, 99)}")

    def name(self, depth: int) -> str:
        name = self.letter()
        if self.chance(0.15):
            name = rf"\{self.pick('bar hat tilde dot ddot overline underline widehat widetilde check vec')}{{{name}}}"
        elif self.chance(0.06):
            name = rf"\{self.pick('mathcal mathbb mathbf')}{{{self.pick('A B C E F L N P R X')}}}"
        primes = self.pick("' ' ''") * self.chance(0.08)
        below = f"_{{{self.script(depth - 1)}}}" if self.chance(0.35) else ""
        above = f"^{{{self.pick('* 2 2 -1') if self.chance(0.5) else self.script(depth - 1)}}}"
        return name + primes + below + above * (not primes and self.chance(0.3))

    def script(self, depth: int) -> str:
        if depth > 0 and self.chance(0.3):
            return self.sum(depth - 1, 2)
        if depth >= 0 and self.chance(0.15):
            return self.name(depth - 1)
        return self.pick(f"i j t t t+1 t-1 ij i,t 0 1 2 {self.letter()} {self.letter()}")

    def fenced(self, depth: int) -> str:
        left, right = self.random.choice(FENCES)
        before, after = self.random.choice(
            [("", ""), (r"\left", r"\right"), (r"\left", r"\right"), (r"\Bigl", r"\Bigr")]
        )
        power = f"^{{{self.script(depth)}}}" * self.chance(0.3)
        return f"{before}{left} {self.sum(depth - 1)} {after}{right}{power}"

    def operator(self, depth: int) -> str:
        below, above = self.script(0), self.pick(r"n T \infty N-1 \bar{\theta} \overline{v}")
        head = self.random.choice(
            [
                rf"\{self.pick('sum sum prod')}_{{{self.letter()} = {below}}}^{{{above}}}",
                rf"\sum_{{{self.letter()} {self.pick(ORDERS)} {self.letter()}}}",
                rf"\int_{{{below}}}^{{{above}}}",
                rf"\int_{{\underline{{{self.letter()}}}}}^{{{above}}}",
                rf"\{self.pick('max min sup')}_{{{self.name(0)}}}",
                rf"\lim_{{{self.letter()} \to \infty}}",
            ]
        )
        return f"{head} {self.term(depth - 1)}"

    def factor(self, depth: int) -> str:
        kind = self.random.random() if depth > 0 else 0
        if kind < 0.42:
            return self.name(depth)
        if kind < 0.6:
            return rf"\frac{{{self.sum(depth - 1)}}}{{{self.sum(depth - 1)}}}"
        if kind < 0.75:
            return self.fenced(depth)
        if kind < 0.8:
            return rf"\sqrt{f'[{self.random.randint(3, 9)}]' * self.chance(0.2)}{{{self.sum(depth - 1)}}}"
        if kind < 0.87:
            return self.operator(depth)
        if kind < 0.93:
            return rf"\{self.pick('ln log exp sin')} {self.fenced(depth) if self.chance(0.5) else self.name(0)}"
        if kind < 0.96:
            return rf"\frac{{\partial {self.name(0)}}}{{\partial {self.name(0)}}}"
        if kind < 0.98:
            return rf"\binom{{{self.script(-1)}}}{{{self.script(-1)}}}"
        return rf"\overline{{{self.letter()} {self.name(0)}}}"

    def term(self, depth: int) -> str:
        if self.chance(0.15):
            return self.number()
        factors = [self.factor(depth) for _ in range(1 + self.chance(0.4))]
        joint = " " + self.pick(r"/ \cdot \times") + " " if self.chance(0.2) else " "
        return f"{self.number()} " * self.chance(0.15) + joint.join(factors)

    def sum(self, depth: int, most: int = 3) -> str:
        text = "- " * self.chance(0.1) + self.term(depth)
        for _ in range(most - 1):
            if self.chance(0.4):
                text += " " + self.pick(r"+ + + - - - \pm") + r" \cdots + " * self.chance(0.03) + " " + self.term(depth)
        return text

    def side(self, depth: int, longest: int = 70) -> str:
        """Short enough for a line."""
        while len(tokens(text := self.sum(depth))) > longest:
            pass
        return text

    def table(self) -> str:
        rows, columns = self.random.randint(2, 4), self.random.randint(1, 3)
        if self.chance(0.5):
            name = "cases"
            cells = [[self.side(2, 35), rf"\text{{if }} {self.name(0)} > {self.number()}"] for _ in range(rows)]
        else:
            name = self.pick("pmatrix bmatrix vmatrix")
            cells = [[self.side(1, 14) for _ in range(columns)] for _ in range(rows)]
        return rf"\begin{{{name}}} " + r" \\ ".join(" & ".join(row) for row in cells) + rf" \end{{{name}}}"

    def display(self) -> str:
        kind, star = self.random.random(), "*" * self.chance(0.5)
        if kind < 0.15:
            rows = r" \\ ".join(f"&{self.pick(ORDERS)} {self.side(3)}" for _ in range(self.random.randint(2, 4)))
            return rf"\begin{{align{star}}} {self.side(1, 20)} {rows} \end{{align{star}}}"
        right = self.table() if kind < 0.27 else self.side(3)
        return rf"\begin{{equation{star}}} {self.side(2, 25)} {self.pick(RELATIONS)} {right} \end{{equation{star}}}"
