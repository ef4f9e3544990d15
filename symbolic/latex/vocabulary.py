"""The closed set of commands and words that the reader knows."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in words(names))


def _aliases(**groups: str) -> dict[str, str]:
    return {alias: "\\" + name for name, aliases in groups.items() for alias in commands(aliases)}


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
    "Psi Omega"
)
LETTERS = GREEK | commands(
    "ell hbar imath jmath varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega"
)
ACCENTS = commands("bar hat tilde dot ddot check breve acute grave vec mathring underline")
FONTS = commands("mathbf boldsymbol mathcal mathbb mathfrak mathsf mathtt")
UPRIGHT = commands("mathrm mathit operatorname")
TEXT = commands("text textrm textnormal textup textit textsl textsc textbf textsf texttt mbox hbox emph")
FUNCTIONS = commands(
    "exp ln log max min det sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth abs floor ceil Var Cov "
    "sign sgn"
)

TRANSPOSES = (r"\top", r"\mathsf{T}", r"\mathrm{T}", "T")
SET_OPERATORS = commands("cup cap setminus")
EXTREMA = commands("max min sup inf arg argmax argmin")

# Superscripts that can only be part of a name, and those that a declaration must settle.
MARKS = frozenset({"*", "**"}) | commands("star dagger ddagger circ bullet diamond sharp flat")
DOUBTFUL_MARKS = frozenset("+-") | commands("top perp infty")

_ALIASED_STYLES = commands("bm mathscr overline widehat widetilde widecheck Bar Hat Tilde Dot Ddot")
ARGUMENT_COUNTS = dict.fromkeys(ACCENTS | FONTS | UPRIGHT | TEXT | _ALIASED_STYLES, 1) | dict.fromkeys(
    commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom"), 2
)

ALIASES = _aliases(
    frac="dfrac tfrac cfrac nicefrac sfrac",
    binom="dbinom tbinom",
    le="leq leqslant leqq",
    ge="geq geqslant geqq",
    ne="neq",
    cdot="times centerdot",
    implies="Rightarrow Longrightarrow",
    impliedby="Leftarrow Longleftarrow",
    iff="Leftrightarrow Longleftrightarrow",
    to="rightarrow longrightarrow",
    downarrow="searrow",
    uparrow="nearrow",
    setminus="smallsetminus backslash",
    gtrless="gtreqless gtreqqless",
    lessgtr="lesseqgtr lesseqqgtr",
    top="intercal",
    bar="overline Bar",
    hat="widehat Hat",
    tilde="widetilde Tilde",
    dot="Dot",
    ddot="Ddot",
    check="widecheck",
    boldsymbol="bm pmb",
    mathcal="mathscr",
    mathbb="Bbb mathbbm mathds",
) | {
    r"\lt": "<", r"\gt": ">", r"\ast": "*", r"\div": "/", r"\vert": "|", r"\colon": ":", r"\coloneqq": ":=",
    r"\lbrace": r"\{", r"\rbrace": r"\}", r"\lbrack": "[", r"\rbrack": "]", r"\lparen": "(", r"\rparen": ")",
    r"\land": "and", r"\wedge": "and", r"\lor": "or", r"\vee": "or", r"\neg": "not", r"\lnot": "not",
    r"\triangleq": ":=", r"\cr": "\\\\",
}  # fmt: skip

KEYWORDS = words(
    "not and or if then iff implies only for all every any each some exists there such that with where when in is "
    "strictly weakly increasing decreasing nondecreasing nonincreasing convex concave otherwise else from true false "
    "converges finite"
)

# What a run of letters stands for when it is typed without a backslash.
TYPED = (
    {command[1:]: command for command in GREEK | FUNCTIONS | commands("sqrt infty forall")}
    | {"var": r"\Var", "cov": r"\Cov", "inf": r"\infty", "infinity": r"\infty"}
    | {word: word for word in KEYWORDS}
    | {form(word): word for word in KEYWORDS for form in (str.title, str.upper) if len(word) > 2}
    | {"If": "if"}
)

# Operators that everyone knows and that are not read. Declared as unknown functions, they would lose their meaning.
UNREAD_OPERATORS = words(
    "rank diag vec adj plim supp dim ker erf erfc median sd SD logit probit Re Im gcd lcm mod conv span argmax argmin"
)

# Short words that would otherwise pass for products of letters.
PROSE = words("to of on so no we the but are has let its nor per mod sum lim int sup arg")
