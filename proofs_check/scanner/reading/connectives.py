"""Whether the words between two displays do nothing but lead from the one to the other.

There are endless ways to turn to another model ("under duopoly", "a period earlier"), and few ways to say "therefore".
So it is the latter that are listed.
"""

from __future__ import annotations

import re

_PHRASES = re.compile(
    r"(solv\w+|substitut\w+) for|with respect to|in other words|after (some|a little)|one (gets|obtains)"
)
_WORDS = re.compile(
    r"(?:"
    r"so|thus|hence|therefore|then|consequently|or|equivalent(ly)?|i|e|ie|finally|now|next|also|again|further|"
    r"we|us|it|this|that|these|which|the|a|an|is|are|be|been|can|may|must|as|to|of|in|into|from|by|on|and|out|up|"
    r"have|has|gets?|obtain(s|ed)?|finds?|see|arrive|at|conclude|know|recall|note|observe|yields?|gives?|giving|"
    r"impl(y|ies|ying)|follows?|following|becomes?|leads?|reduces?|means|shows?|leaves|results?|"
    r"(re)?(arrang|writ|group|express)\w*|simplif\w*|substitut\w*|plug\w*|insert\w*|combin\w*|solv\w*|collect\w*|"
    r"expand\w*|factori?[sz]?\w*|cancel\w*|multipl[yi]\w*|divid\w*|add(ing)?|subtract\w*|us(e|ing)|apply(ing)?|"
    r"both|sides?|through|terms?|algebra|equations?|eqs?|expression|formula|form|above|last|previous|together|ref"
    r")"
)


def only_connect(prose: str) -> bool:
    words = re.findall(r"[a-z]+", _PHRASES.sub("", prose.lower()))
    return all(map(_WORDS.fullmatch, words))
