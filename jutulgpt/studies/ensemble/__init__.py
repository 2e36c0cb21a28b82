"""Many runs over swept or sampled values: the spread of the results, and one data set of them all."""

from dataclasses import dataclass

from jutulgpt.limits import MAX_MEMBERS
from jutulgpt.studies.options import StudyOptions, option


@dataclass(frozen=True)
class Options(StudyOptions):
    vary: tuple[str, ...] = option(
        (),
        "A ledger key with a list, a range or files.",
        "KEY[=VALUES]",
        has_ranges=True,
        examples=(
            "fluid.oil.viscosity=2, 5, 10 cP",
            "rock.porosity=0.15..0.25",
            "rock.permeability[2]=loguniform(x0.5, x2)",
            "rock.heterogeneity.seed=1..50",
            "rock.permeability_file=fields/*.grdecl",
        ),
    )
    members: int | None = option(
        None, "How many to sample [16, or every combination of lists].", "N", ge=2, le=MAX_MEMBERS
    )
    seed: int = option(0, "The seed of the sampling.", "N", ge=0)
