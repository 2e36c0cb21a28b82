"""The thermal properties of a geothermal model's rock, and of the beds above and below it."""

from jutulgpt.planning.worksheet import Worksheet

CONFINING_BEDS = "rock.thermal.confining_beds"
_SHALE = {"bed_conductivity": 2.0, "bed_heat_capacity": 1000.0, "bed_density": 2400.0}


def assume_heat(sheet: Worksheet) -> None:
    sheet.assume_defaults("rock.thermal")
    sheet.accept("rock.thermal.cooling_threshold")
    for name, value in _SHALE.items() if sheet.value(CONFINING_BEDS) else ():
        sheet.assume(f"rock.thermal.{name}", value, "a typical shale with its water")
