"""Seeded random specs over the whole key space. Each is tiny, short and physically possible, so it must be `valid`."""

import random
from pathlib import Path

import numpy as np
import yaml

SYSTEMS = {"water_oil": 6, "water_gas": 3, "single_phase": 2, "co2_brine": 3, "geothermal": 1}
"""How often each is drawn."""
SIDES = ("xmin", "xmax", "ymin", "ymax", "top", "bottom")


def write_spec(seed: int, folder: Path, drawing=None) -> Path:
    """Write the seed's spec, and the data files that it names, into a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"random_{seed}.yaml"
    values = (drawing or Drawing)(seed, folder).values
    path.write_text(yaml.safe_dump(values, sort_keys=False), encoding="utf-8")
    return path


class Drawing:
    """One spec, drawn part by part. Wells have the same two names throughout, so that Julia compiles little."""

    systems = SYSTEMS

    def __init__(self, seed, folder):
        self.random, self.seed, self.folder = random.Random(seed), seed, folder
        self.system = self.random.choices(list(self.systems), list(self.systems.values()))[0]
        self.values = {"fluid.system": self.system}
        for part in (self.grid, self.rock, self.fluid, self.curves, self.regions, self.start, self.operation):
            part()

    def chance(self, probability):
        return self.random.random() < probability

    def between(self, low, high):
        """Return a number of three digits, evenly spread in its logarithm."""
        return float(f"{low * (high / low) ** self.random.random():.3g}")

    def one_of(self, *choices):
        return self.random.choice(choices)

    def maybe(self, probability, key, value):
        if self.chance(probability):
            self.values[key] = value

    def grid(self):
        nx, ny, nz = self.cells = [self.random.randint(4, 8), self.one_of(1, 3, 4, 5), self.one_of(1, 2, 3, 4)]
        self.size = [nx * self.between(40, 150), ny * self.between(40, 150), nz * self.between(3, 15)]
        self.top, self.relief = self.between(900, 3000), 0.0
        self.pressure = round(self.top * self.between(0.1, 0.11))
        if self.chance(0.1):
            self.values |= {"grid.file": self.grid_file(), "grid.file_unit": "metres"}
            return
        unit, metres = self.one_of(("m", 1.0), ("m", 1.0), ("ft", 0.3048))
        self.values |= {
            "grid.cells": self.cells,
            "grid.size": [f"{length / metres:.6g} {unit}" for length in self.size],
            "grid.top_depth": f"{self.top} m",
            "grid.structure": self.one_of("flat", "flat", "dip", "dome", "anticline"),
        }
        if self.values["grid.structure"] != "flat":
            self.relief = self.between(5, 40)
            self.values["grid.relief"] = f"{self.relief} m"
        if self.chance(0.2):
            self.values["grid.grading"] = [self.between(1, 1.3) for _ in range(3)]
            self.values["grid.graded_from"] = self.one_of("corner", "centre")

    def grid_file(self):
        """Write a turned corner-point grid with a throw across its middle, and perhaps an inactive cell."""
        (nx, ny, nz), turn = self.cells, self.one_of(0.0, 0.5, np.pi / 2, 2.5)
        i, j = np.meshgrid(np.linspace(0, self.size[0], nx + 1), np.linspace(0, self.size[1], ny + 1))
        j *= self.one_of(1, -1)
        x, y = i * np.cos(turn) - j * np.sin(turn), i * np.sin(turn) + j * np.cos(turn)
        coord = np.stack([x, y, 0 * x + self.top - 100, x, y, 0 * x + self.top + 200], axis=-1)
        layers = np.repeat(np.linspace(0, self.size[2], nz + 1), 2)[1:-1]
        throw = self.one_of(0.0, 0.3, 0.6) * self.size[2] * (np.arange(2 * nx) >= 2 * (nx // 2))
        dip = np.repeat(np.linspace(0, self.between(1, 20), nx + 1), 2)[1:-1]
        zcorn = self.top + layers[:, None, None] + np.zeros((2 * ny, 1)) + throw + dip
        self.relief = float((throw + dip).max())
        actnum = np.ones((nz, ny, nx), dtype=int)
        actnum[-1, ny // 2, 1] = ny == 1 or self.chance(0.5)
        arrays = {"COORD": coord, "ZCORN": zcorn, "ACTNUM": actnum}
        text = "".join(f"{name}\n" + "\n".join(map(str, array.ravel())) + " /\n" for name, array in arrays.items())
        name = f"random_{self.seed}.grdecl"
        (self.folder / name).write_text(f"SPECGRID\n{nx} {ny} {nz} 1 F /\n{text}", encoding="utf-8")
        return name

    def rock(self):
        layers = self.cells[2] if self.chance(0.4) else 1
        porosity = [self.between(0.1, 0.3) for _ in range(layers)]
        permeability = [f"{self.between(50, 800)} mD" for _ in range(layers)]
        self.pore_volume = float(np.prod(self.size) * np.mean(porosity))
        self.values["rock.porosity"] = porosity if layers > 1 else porosity[0]
        self.values["rock.permeability"] = permeability if layers > 1 else permeability[0]
        self.maybe(0.5, "rock.kv_kh", self.between(0.02, 1))
        self.maybe(0.4, "rock.compressibility", f"{self.between(1e-5, 2e-4)} 1/bar")
        if self.chance(0.25):
            self.values["rock.lognormal"] = self.one_of("permeability", "porosity", "both")
            self.values["rock.heterogeneity.seed"] = self.seed
        if self.system == "geothermal":
            self.maybe(0.5, "rock.thermal.conductivity", self.between(1.5, 4))
            self.maybe(0.5, "rock.thermal.heat_capacity", self.between(750, 1100))

    def fluid(self):
        one_phase = [self.one_of("water", "oil", "gas")]
        by_system = {"water_oil": ["water", "oil"], "single_phase": one_phase, "geothermal": ["water"]}
        self.phases = by_system.get(self.system, ["water", "gas"])
        if self.system in ("co2_brine", "geothermal"):
            self.maybe(0.8, "fluid.salinity", self.one_of(0.0, 0.035, 0.1, 0.2))
            self.maybe(0.6, "initial.temperature", f"{self.between(45, 110)} degC")
            self.maybe(self.system == "co2_brine", "fluid.dissolution", self.chance(0.2))
            return
        self.maybe(self.system == "single_phase", "fluid.phase", self.phases[0])
        self.maybe(0.2, "fluid.reference_pressure", f"{self.pressure * self.between(0.6, 1.2):.0f} bar")
        if "water" in self.phases:
            self.maybe(0.4, "fluid.water.viscosity", f"{self.between(0.3, 1.2)} cP")
            self.maybe(0.3, "fluid.water.density", f"{self.between(990, 1150)} kg/m^3")
            self.maybe(0.2, "fluid.water.formation_volume_factor", self.between(1, 1.04))
        if "gas" in self.phases:
            self.maybe(0.4, "fluid.gas.specific_gravity", self.between(0.58, 0.8))
            self.maybe(0.2, "fluid.gas.compressibility", f"{0.9 / self.pressure:.3g} 1/bar")
        if "oil" in self.phases:
            self.oil()

    def oil(self):
        viscosity = self.between(0.5, 20)
        if self.chance(0.25):
            self.values |= {
                "fluid.oil.pvt.pressure": ["1 bar", f"{0.8 * self.pressure:.0f} bar", "900 bar"],
                "fluid.oil.pvt.formation_volume_factor": [1.2, 1.18, 1.12],
                "fluid.oil.pvt.viscosity": [f"{viscosity * factor:.3g} cP" for factor in (1, 1.15, 1.9)],
            }
            return
        self.values["fluid.oil.viscosity"] = f"{viscosity} cP"
        self.maybe(0.3, "fluid.oil.api_gravity", self.between(22, 45))
        self.maybe(0.3, "fluid.oil.formation_volume_factor", self.between(1.02, 1.4))
        self.maybe(0.3, "fluid.oil.compressibility", f"{self.between(5e-5, 3e-4)} 1/bar")

    def curves(self):
        if len(self.phases) == 1:
            return
        has_table = self.chance(0.25)
        if has_table:
            self.values |= {
                "curves.table.saturation": [0.2, 0.4, 0.6, 0.8],
                "curves.table.water": [0, self.between(0.02, 0.1), 0.2, self.between(0.3, 0.9)],
                "curves.table.nonwetting": [self.between(0.6, 1), 0.4, self.between(0.05, 0.2), 0],
            }
        for phase in [] if has_table else self.phases:
            self.maybe(0.5, f"curves.{phase}.exponent", self.between(1.5, 4))
            self.maybe(0.5, f"curves.{phase}.residual", self.between(0.05, 0.25))
            self.maybe(0.5, f"curves.{phase}.endpoint", self.between(0.3, 1))
        if has_table and self.chance(0.3):
            self.values["curves.table.capillary_pressure"] = ["1 bar", "0.4 bar", "0.15 bar", "0.05 bar"]
        else:
            self.maybe(0.3, "curves.entry_pressure", f"{self.between(0.02, 0.5)} bar")
        self.maybe(0.2, "curves.trapped_saturation", self.between(0.3, 0.4))

    def regions(self):
        nx, ny, nz = self.cells
        self.first_layer = 1
        if nz > 2 and self.chance(0.25):
            self.values |= {"regions.seal.kind": "caprock", "regions.seal.k": [1, 1]}
            self.first_layer = 2
        if self.chance(0.2):
            self.values |= {"regions.fault.kind": "fault", "regions.fault.i": [nx // 2, nx // 2]}
            self.values["regions.fault.k"] = [self.first_layer, nz]
            key, value = self.one_of(("permeability_multiplier", self.between(0.02, 0.5)), ("permeability", "10 mD"))
            self.values[f"regions.fault.{key}"] = value
        if self.chance(0.2):
            self.values |= {"regions.zone.i": [nx - 1, nx], "regions.zone.j": [1, ny], "regions.zone.k": [nz, nz]}
            self.values["regions.zone.permeability_multiplier"] = self.between(0.3, 3)
            self.maybe(0.5, "regions.zone.porosity", self.between(0.1, 0.3))
            self.maybe(0.5 * (len(self.phases) > 1), "regions.zone.entry_pressure", f"{self.between(0.05, 0.5)} bar")

    def start(self):
        self.values["initial.pressure"] = f"{self.pressure} bar"
        self.maybe(0.15, "initial.state", "uniform")
        self.is_aquifer = self.system == "co2_brine" or (self.system == "water_gas" and self.chance(0.4))
        if self.is_aquifer:
            self.values["initial.water_saturation"] = 1
        elif len(self.phases) > 1 and self.cells[2] > 2 and "initial.state" not in self.values and self.chance(0.4):
            self.values["initial.contact_depth"] = f"{self.top + self.relief + 0.8 * self.size[2]:.1f} m"
        elif len(self.phases) > 1:
            self.values["initial.water_saturation"] = self.between(0.26, 0.4)
        self.values["boundaries.all"] = "closed"
        for side in self.random.sample(SIDES, self.one_of(0, 0, 0, 1, 1, 2)):
            self.values[f"boundaries.{side}"] = "open"

    def operation(self):
        self.days = round(self.between(100, 1500))
        self.values["schedule.steps"] = self.random.randint(6, 16)
        self.maybe(0.2, "solver.max_step", f"{self.days / 40:.4g} day")
        self.maybe(0.1, "schedule.snapshots", [f"{0.37 * self.days:.0f} day"])
        self.injected = self.phases[-1] if self.is_aquifer else self.phases[0]
        if self.chance(0.15):
            self.pattern()
            return
        nx, ny, _ = self.cells
        kinds = self.one_of(*[("injector", "producer")] * 4, ("injector",) if self.is_aquifer else ("producer",))
        for kind in kinds:
            name, i = ("INJ", 1) if kind == "injector" else ("PROD", nx)
            self.values[f"wells.{name}.kind"] = kind
            self.path(name, i, self.one_of(1, ny))
            self.values |= {f"wells.{name}.{key}": value for key, value in self.control(kind).items()}
        self.periods(kinds)

    def pattern(self):
        """Leave the wells' places, and most of their controls, to the planner."""
        names = ("quarter_five_spot", "doublet") if self.cells[1] > 1 else ("doublet",)
        self.values |= {"pattern": self.one_of(*names), "schedule.duration": f"{self.days} day"}
        self.values["injector.phase"] = self.injected
        self.maybe(0.4, "targets.pore_volumes_injected", self.between(0.005, 0.02))

    def path(self, name, i, j):
        top, bottom = self.first_layer, self.cells[2]
        if self.chance(0.2):
            k, along_x = self.random.randint(top, bottom), self.cells[1] == 1 or self.chance(0.5)
            toe = [2 if i == 1 else i - 1, j, k] if along_x else [i, 2 if j == 1 else j - 1, k]
            self.values |= {f"wells.{name}.heel": [i, j, k], f"wells.{name}.toe": toe}
        else:
            self.values[f"wells.{name}.cell"] = [i, j]
            layers = sorted(self.random.randint(top, bottom) for _ in range(2))
            self.maybe(0.4, f"wells.{name}.perforations", layers)
        self.maybe(0.3, f"wells.{name}.skin", self.one_of(-1, 2, 10))
        self.maybe(0.3, f"wells.{name}.radius", f"{self.between(0.06, 0.15)} m")

    def control(self, kind):
        """Every rate comes with a pressure limit, so that no well can ask for the impossible."""
        is_injector = kind == "injector"
        phase = self.injected if is_injector else self.phases[0 if self.is_aquifer else -1]
        expansion = (350 if self.system == "co2_brine" else self.pressure) if phase == "gas" else 1
        rate = f"{self.between(0.03, 0.5) * self.pore_volume * expansion / self.days:.3g} m^3/day"
        head = 0.12 * (self.size[2] + self.relief)
        rise = self.pressure * self.between(0.08, 0.2)
        bhp = f"{self.pressure + (rise + head) * (1 if is_injector else -1):.1f} bar"
        control = {"phase": phase}
        if not is_injector and self.phases == ["water", "oil"]:
            control["phase"] = self.one_of("total", "total", "oil")
        if is_injector and self.system == "geothermal":
            control["temperature"] = f"{self.between(15, 35)} degC"
        if self.values.get("fluid.dissolution") and not is_injector:
            return {"bhp": bhp}
        if self.chance(0.6):
            return control | {"rate": rate, "bhp_limit": bhp}
        return control | {"bhp": bhp, "rate_limit": rate}

    def periods(self, kinds):
        if not self.chance(0.4):
            self.values["schedule.duration"] = f"{self.days} day"
            self.maybe(0.15 * ("injector" in kinds), "schedule.injection_time", f"{0.6 * self.days:.0f} day")
            return
        names, cycles = ("first", "second", "third")[: self.one_of(2, 3)], self.one_of(1, 1, 2, 3)
        self.values["schedule.cycles"] = cycles
        for period in names:
            prefix = f"schedule.periods.{period}"
            self.values[f"{prefix}.duration"] = f"{self.days / len(names) / cycles:.1f} day"
            kind = self.one_of(*kinds)
            well = f"{prefix}.wells.{'INJ' if kind == 'injector' else 'PROD'}"
            if period == "first":
                continue
            if self.chance(0.3):
                self.values[f"{well}.control"] = "shut"
                continue
            if kind == "injector" and self.chance(0.3):
                kind = self.values[f"{well}.kind"] = "producer"
            self.values |= {f"{well}.{key}": value for key, value in self.control(kind).items()}
