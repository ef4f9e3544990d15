"""A Bayesian who sees independent draws and weighs finitely many models, none of which need be true."""

from proofs_check.model import Model
from proofs_check.models.deferred import deferred
from proofs_check.parameters import Parameter, integer, list_of, rational

LAW = list_of(rational)
TRUTH = Parameter("truth", "the true probability of each outcome", LAW)
MODELS = Parameter("models", "a list of models, each a probability for each outcome", list_of(LAW))
PRIOR = Parameter("prior", "the prior probability of each model; equal if left out", LAW, None)
DRAWS = Parameter("t", "the number of draws", integer)

MODEL = Model(
    "A Bayesian with finitely many models of independent draws (Doob, 1949; Berk, 1966)",
    (TRUTH, MODELS, PRIOR, DRAWS),
    deferred(f"{__name__}.solving", "solve"),
)
