"""The thermal properties of a geothermal model's rock and of the beds around it, and the scheme that carries heat."""

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import note
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.grid import Grid

_ADVECTION = "rock.thermal.advection"
_SHALE = {
    "rock.thermal.bed_conductivity": 2.0,
    "rock.thermal.bed_heat_capacity": 1000.0,
    "rock.thermal.bed_density": 2400.0,
}


def assume_heat(sheet: Worksheet, grid: Grid) -> None:
    sheet.assume_defaults("rock.thermal")
    sheet.accept("rock.thermal.cooling_threshold")
    for key, value in _SHALE.items():
        if sheet.value("rock.thermal.confining_beds"):
            sheet.assume(key, value, "a typical shale with its water")
        elif sheet.get(key):
            raise UnclearError(f"`{key}` has no effect while `rock.thermal.confining_beds` is false. Set it to none.")
    if grid.is_box:
        sheet.assume(_ADVECTION, "weno", "first-order upwinding would smear the cold front")
    elif sheet.assume(_ADVECTION, "upwind", "the second-order scheme needs a flat box") == "weno":
        raise UnclearError(f"`{_ADVECTION}: weno` needs a flat box, not a structure or a grid file. Leave it out.")
    if sheet.value(_ADVECTION) == "upwind":
        message = (
            "Heat is carried by first-order upwinding, which smears the cold front. With 14 cells between a doublet's "
            "wells it arrives a quarter too early, so a breakthrough time is a lower bound."
        )
        sheet.report(note("smeared_front", message, "Run `jutulgpt refine` with --metric thermal_breakthrough_time."))
