"""Seeded random field models: black oil, faults, aquifers, events, groups, tracers and prices, in any combination."""

from tests.random_specs import Drawing

SYSTEMS = {"black_oil": 4, "water_oil": 4, "water_gas": 2}


class FieldDrawing(Drawing):
    """A closed field with two producers and perhaps an injector, whose controls all have limits."""

    systems = SYSTEMS

    def rock(self):
        super().rock()
        self.maybe(0.4, "rock.ky_kx", self.between(0.3, 3))
        self.maybe(0.4, "rock.net_to_gross", self.between(0.5, 0.95))

    def fluid(self):
        if self.system != "black_oil":
            super().fluid()
            return
        self.phases = ["water", "oil"]
        self.has_gas_cap = self.cells[2] > 2 and "grid.file" not in self.values and self.chance(0.3)
        self.values["fluid.oil.api_gravity"] = self.between(25, 42)
        self.maybe(0.5, "fluid.gas.specific_gravity", self.between(0.62, 0.85))
        self.maybe(0.3, "fluid.oil.viscosity", f"{self.between(0.5, 5)} cP")
        self.maybe(not self.has_gas_cap, "fluid.oil.bubble_point", f"{self.pressure * self.between(0.7, 0.98):.0f} bar")

    def curves(self):
        for phase in self.phases:
            self.maybe(0.5, f"curves.{phase}.exponent", self.between(1.5, 4))
            self.maybe(0.5, f"curves.{phase}.residual", self.between(0.05, 0.25))
        self.maybe(0.2, "curves.entry_pressure", f"{self.between(0.02, 0.3)} bar")

    def regions(self):
        self.first_layer = 1
        if self.chance(0.4):
            self.values["faults.F.i"] = self.random.randint(1, self.cells[0] - 1)
            self.values["faults.F.multiplier"] = self.between(0.01, 0.5)

    def start(self):
        self.is_aquifer = False
        self.values |= {"initial.pressure": f"{self.pressure} bar", "boundaries.all": "closed"}
        if self.system == "black_oil" and self.has_gas_cap:
            self.values["initial.gas_oil_contact_depth"] = f"{self.top + self.size[2] / self.cells[2]:.1f} m"
        elif self.cells[2] > 2 and self.chance(0.4):
            self.values["initial.contact_depth"] = f"{self.top + self.relief + 0.7 * self.size[2]:.1f} m"
        if self.chance(0.4):
            kind = self.one_of("fetkovich", "fetkovich", "carter_tracy", "constant_pressure")
            self.values |= {"aquifers.A.kind": kind, "aquifers.A.side": self.one_of("west", "south", "bottom")}
            self.maybe(kind != "constant_pressure", "aquifers.A.volume_ratio", self.between(3, 60))

    def operation(self):
        self.days = round(self.between(300, 2000))
        self.values |= {"schedule.duration": f"{self.days} day", "schedule.steps": self.random.randint(8, 16)}
        self.injected = "gas" if self.system == "water_gas" else "water"
        if self.system == "black_oil" and self.chance(0.3):
            self.injected = "gas"
        nx, ny, _ = self.cells
        places = {"PROD": (nx, ny), "PROD2": (nx - 1, 1)}
        # On Flow, an injector would press connate water into an aquifer that has no water leg.
        may_inject = "aquifers.A.kind" not in self.values or "initial.contact_depth" in self.values
        self.has_injector, self.drawdown = self.chance(0.7) and may_inject, self.pressure * self.between(0.1, 0.3)
        for name, cell in (places | {"INJ": (1, 1)} if self.has_injector else places).items():
            kind = "injector" if name == "INJ" else "producer"
            keys = {"kind": kind, "cell": list(cell), **self.control(kind, name)}
            self.values |= {f"wells.{name}.{key}": value for key, value in keys.items()}
            self.maybe(0.15, f"wells.{name}.uptime", self.between(0.7, 0.98))
        self.one_of(self.timed_events, self.timed_events, self.limits, self.conditions, self.groups)()
        self.maybe(0.3, "economics.gas_price" if self.system == "water_gas" else "economics.oil_price", "$0.3/m3")

    def rate(self, phase):
        expansion = self.pressure if phase == "gas" else 1
        return f"{self.between(0.03, 0.3) * self.pore_volume * expansion / self.days:.3g} m^3/day"

    def control(self, kind, name=None):
        """A well that starts late has the lowest pressure, so that it can flow."""
        if kind == "injector":
            bhp = f"{self.pressure + self.drawdown / 2 + 0.12 * (self.size[2] + self.relief):.1f} bar"
            return {"phase": self.injected, "rate": self.rate(self.injected), "bhp_limit": bhp}
        bhp = f"{self.pressure - self.drawdown * (1.3 if name == 'PROD2' else 1):.1f} bar"
        target = self.one_of("gas" if self.system == "water_gas" else self.one_of("oil", "liquid"), "reservoir", None)
        return {f"{target}_rate": self.rate(target), "bhp_limit": bhp} if target else {"bhp": bhp}

    def time(self, first=0.15, last=0.85):
        return f"{self.days * self.between(first, last):.0f} day"

    def event(self, name, **keys):
        self.values |= {f"events.{name}.{key}": value for key, value in keys.items()}

    def timed_events(self):
        self.maybe(0.5, "wells.PROD2.start", self.time(0.1, 0.3))
        choice = self.one_of("shut", "change", "skin", "perforate", "convert")
        if choice == "shut":
            self.event("shut", at=self.time(0.2, 0.4), well="PROD", action="shut")
            self.event("open", at=self.time(0.5, 0.8), well="PROD", action="reopen")
        elif choice == "change":
            self.event("change", at=self.time(), well="PROD", **self.control("producer"))
        elif choice == "skin":
            self.event("skin", at=self.time(), well="PROD", skin=self.one_of(-2, 8))
        elif choice == "perforate":
            self.event("perforate", at=self.time(), well="PROD", perforations=[1, 1])
        else:
            self.event("convert", at=self.time(0.4), well="PROD2", action="convert", **self.control("injector"))
        dissolves = (self.system, self.injected) == ("black_oil", "gas")
        if self.has_injector and not dissolves and self.chance(0.4):
            self.values |= {"tracers.T.well": "INJ", "tracers.T.duration": self.time(0.1, 0.3)}

    def limits(self):
        if self.system == "water_gas":
            self.values["producer.min_rate"] = f"{0.02 * self.pore_volume * self.pressure / self.days:.3g} m^3/day"
        else:
            self.values["producer.max_water_cut"] = self.between(0.1, 0.7)
            self.maybe(self.system == "black_oil", "producer.max_gas_oil_ratio", f"{self.between(250, 900)} Sm3/Sm3")

    def conditions(self):
        when = f"mean pressure < {self.pressure * self.between(0.9, 0.98):.0f} bar"
        self.event("low", when=when, **self.one_of({"action": "stop"}, {"action": "shut", "well": "PROD2"}))

    def groups(self):
        phase = "gas" if self.system == "water_gas" else self.one_of("oil", "liquid")
        self.values[f"field.{phase}_rate"] = self.rate(phase)
        self.maybe(0.6 * self.has_injector, "field.voidage_replacement", self.between(0.6, 1))
