"""The key that a value belongs to, where it was written under another name or its form says more than its key."""

import re
from contextlib import suppress

from jutulgpt.ledger.keys import Key
from jutulgpt.spec.dates import is_calendar_date
from jutulgpt.spec.events import FIELD
from jutulgpt.spec.keys import CATALOGUE, generic
from jutulgpt.units.registry import UnitError, parse_quantity

_RENAMED = [
    (r"^(events\.[^.]+)\.when\.", r"\1.condition."),
    (r"^(events\.[^.]+\.condition)\.(?:well|group)$", r"\1.of"),
    (r"^(events\.[^.]+)\.well$", r"\1.wells"),
    (r"^(events\.[^.]+)\.time$", r"\1.at"),
    (r"^(events\.[^.]+)\.to$", r"\1.kind"),
    (r"^schedule\.(start|end)$", r"schedule.\1_date"),
    (r"^(?:schedule\.)?(events|history)(?:[._](?:file|table))?$", r"schedule.\1_file"),
    (r"\.max_rate$", ".rate_limit"),
    (r"\.max_(?:wc|wct|watercut)$", ".max_water_cut"),
    (r"\.max_gor$", ".max_gas_oil_ratio"),
    (r"\.(?:economic_limit|abandonment_rate)$", ".min_rate"),
    (r"^fluid\.(oil|gas)\.pvt(?:_table|_file|\.table)?$", r"fluid.\1.pvt.file"),
    (r"^economics\.(?:start|effective|reference|discount|as_of)_date$", "economics.valuation_date"),
    (r"^economics\.(?:abex|abandonment|decommissioning(?:_cost)?)$", "economics.abandonment_cost"),
    (r"^(events\.[^.]+)\.capex$", r"\1.cost"),
    (r"\.vrr$", ".voidage_replacement"),
    (r"^economics\.discount$", "economics.discount_rate"),
    (r"^economics\.tax$", "economics.tax_rate"),
    (r"^economics\.capital(?:_cost)?$", "economics.capex"),
    (r"^economics\.(?:fixed_opex|fixed_cost|(?:fixed_)?operating_cost)$", "economics.opex"),
    (r"^economics\.(?:well_capex|(?:capex|cost)_per_well|drilling_cost)$", "economics.well_cost"),
    (r"^economics\.(oil|gas|water)_(?:handling|production|disposal)(?:_cost)?$", r"economics.\1_cost"),
    (r"^(?:rock\.)?frac(?:ture)?_(gradient|pressure|limit)$", r"fracture.\1"),
    (r"^(?:fracture\.|injector\.fracture_)(?:fraction|share|limit)$", "fracture.limit"),
    (r"^rock\.(?i:kx|kh|permx|permeability_x)$", "rock.permeability"),
    (r"^rock\.(?i:ky|permy)$", "rock.permeability_y"),
    (r"^rock\.(?i:kz|kv|permz|permeability_z)$", "rock.vertical_permeability"),
    (r"^rock\.(?i:ntg)$", "rock.net_to_gross"),
    (r"^(?:initial\.|grid\.|rock\.)?(?i:stoiip|stooip|ooip|oil_in_place)$", "initial.oil_in_place"),
    (r"^(?:initial\.|grid\.|rock\.)?(?i:giip|ogip|gas_in_place)$", "initial.gas_in_place"),
    (r"^(?:initial\.|rock\.)?pore_volume$", "grid.pore_volume"),
    (r"^(aquifer|fault)\.", r"\1s.\1."),
    (r"^(aquifers\.[^.]+)\.(?:type|model)$", r"\1.kind"),
    (r"^(aquifers\.[^.]+)\.(?:re_ro|re_rw|red)$", r"\1.radius_ratio"),
    (r"^(aquifers\.[^.]+)\.(?:ratio|size_ratio)$", r"\1.volume_ratio"),
    (r"^(faults\.[^.]+)\.transmissibility(?:_multiplier)?$", r"\1.multiplier"),
    (r"^initial\.(?i:owc|woc|gwc|(?:oil_water|water_oil|gas_water)_contact(?:_depth)?)$", "initial.contact_depth"),
    (r"^initial\.(?i:goc|gas_oil_contact)$", "initial.gas_oil_contact_depth"),
    (r"^initial\.datum$", "initial.datum_depth"),
    (
        r"^(?:fluid(?:\.oil)?|initial)\.(?i:gor|rsi?|solution_gor|(?:solution_)?gas_oil_ratio)$",
        "fluid.oil.gas_oil_ratio",
    ),
    (
        r"^(?:fluid(?:\.oil)?|initial)\.(?i:pb|saturation_pressure|bubble_point(?:_pressure)?)$",
        "fluid.oil.bubble_point",
    ),
    (r"^fluid(?:\.oil)?\.(?i:api|api_gravity)$", "fluid.oil.api_gravity"),
    (r"^fluid\.(?:gas\.gravity|(?:oil\.)?gas_gravity)$", "fluid.gas.specific_gravity"),
    (r"\.efficiency(?:_factor)?$", ".uptime"),
    (r"^(?:producer\.)?cooling_(?:threshold|limit)$", "rock.thermal.cooling_threshold"),
    (
        r"^(?:(?:rock|boundaries)\.(?:thermal\.)?)?(?:confining_beds|overburden_heat|heat_loss)$",
        "rock.thermal.confining_beds",
    ),
]
_DATED = {"at": "date", "start": "start_date", "stop": "stop_date", "end": "end_date"}
_BY_MASS = {"rate": "mass_rate", "total_rate": "total_mass_rate", "gas_injection_rate": "gas_injection_mass_rate"}
_IN_RESERVOIR = re.compile(r"(?:M*RB|Rm3)/")


def meant_key(key: str, text: str | None) -> str:
    """Return the key that takes the text: a date, a mass rate and a reservoir-volume rate have their own."""
    key = re.sub(r"^(?i:groups\.field|field)(?=\.|$)", f"groups.{FIELD}", key)
    if key == "events" and (text or "none").lower() in ("none", "null", "~"):
        return key
    for pattern, replacement in _RENAMED:
        if generic(key) not in CATALOGUE:
            key = re.sub(pattern, replacement, key)
    sibling = f"{Key(key).owner}.{_sibling(Key(key).name, (text or '').strip())}"
    return sibling if generic(sibling) in CATALOGUE else key


def _sibling(name: str, text: str) -> str:
    if name in _DATED and not text.isdigit() and is_calendar_date(text):
        return _DATED[name]
    if name in _BY_MASS:
        with suppress(UnitError):
            unit = parse_quantity(text)[1]
            if unit.si == "kg/s":
                return _BY_MASS[name]
            if name == "rate" and _IN_RESERVOIR.match(unit.name):
                return "reservoir_rate"
    return name
