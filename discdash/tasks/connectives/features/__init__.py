"""The feature sets. A new one is a module with a `FEATURE_SET`, and a line in this table."""

from discdash.tasks.connectives.features import (
    combined,
    li,
    li_self,
    lin,
    pitler,
    rich,
    string,
    structure,
)

FEATURE_SETS = {
    "string": string.FEATURE_SET,
    "pitler": pitler.FEATURE_SET,
    "lin": lin.FEATURE_SET,
    "li": li.FEATURE_SET,
    "li-self": li_self.FEATURE_SET,
    "structure": structure.FEATURE_SET,
    "rich": rich.FEATURE_SET,
    "combined": combined.FEATURE_SET,
}
