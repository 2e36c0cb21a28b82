"""The role of a quantity, from its dimension and the words around it.

A line is `kind | cues | keys`, and the first line that fits holds. `kind` is the SI unit, or `bare`, then the shape if
it is not a single number. A cue is a tag that must be there; `a/b` is either; `a?` may be there; `!a` must not.
A tag that the line does not name stays unused, and the request is declined for it.
"""

import functools
import re
from dataclasses import dataclass

TABLE = """
bare count | injector well                            | injector.count
bare count | producer well                            | producer.count
bare count | well                                     | _wells
bare count | layer                                    | grid.layers
bare count | cycle                                    | schedule.cycles
bare count | step                                     | schedule.steps
bare count | cell x/length                      | grid.nx
bare count | cell y/width                       | grid.ny
bare count | cell z/vertical/thickness/depth          | grid.nz
bare count | cell each horizontal                | grid.nx grid.ny
bare count | cell !each                         | _cells
bare x3    | cell/grid size? count? total?      | grid.cells
bare x3    | !size !named_reservoir !caprock          | grid.cells
bare x2    | cell/grid size? count? horizontal? | grid.nx grid.ny
bare x2    | !size !named_reservoir !caprock          | grid.nx grid.ny
bare cell  | cell? well? corner? opposite? centre? | {well}.cell
bare span  | perforated? well?                        | {well}.layers

bare | counting x/length     | grid.nx
bare | counting y/width/square | grid.ny
bare | counting z/vertical/thickness | grid.nz
bare | count cell x          | grid.nx
bare | count cell y          | grid.ny
bare | count cell z/vertical | grid.nz
bare | count injector well?  | injector.count
bare | count producer well?  | producer.count
bare | count well            | _wells
bare | count/labelled layer plural !porosity | grid.layers
bare | count/labelled cycle  | schedule.cycles
bare | count/labelled step   | schedule.steps
bare | count cell            | _cells
bare | seed                  | rock.heterogeneity.seed
bare | skin well?            | {wells}.skin
bare | api                   | fluid.oil.api_gravity
bare | specific_gravity      | fluid.{phase}.specific_gravity
bare | volume_factor         | fluid.{phase}.formation_volume_factor
bare | mobility_ratio        | fluid.mobility_ratio
bare | viscosity_ratio       | fluid.viscosity_ratio
bare | exponent              | curves.{phase}.exponent
bare | exponent              | curves.exponent
bare | endpoint highest?     | curves.{phase}.endpoint
bare | dykstra               | rock.dykstra_parsons
bare | deviation porosity !logarithm | rock.porosity_std
bare | deviation logarithm permeability? !porosity | rock.heterogeneity.permeability
bare | deviation lognormal_field permeability? !porosity | rock.heterogeneity.permeability

ratio | porosity caprock                     | regions.caprock.porosity
ratio | porosity cell? homogeneous? uniform? | rock.porosity
ratio | net_to_gross                         | rock.net_to_gross
ratio | kv_kh permeability?                  | rock.kv_kh
ratio | trapped                              | curves.trapped_saturation
ratio | residual saturation?                 | curves.{phase}.residual
ratio | residual saturation?                 | curves.residual
ratio | saturation initial? uniform? !injector !producer !result | initial.{phase}_saturation
1     | salinity                             | fluid.salinity

m^2 | caprock permeability? !vertical        | regions.caprock.permeability
m^2 | deviation permeability?                | rock.permeability_std
m^2 | vertical permeability?                 | rock.vertical_permeability
m^2 | isotropic permeability? cell? homogeneous? uniform? | rock.permeability rock.vertical_permeability
m^2 | permeability? horizontal? cell? homogeneous? uniform? | rock.permeability
area | area? size? total?                    | grid.area

Pa*s   | viscosity? downhole? initial?       | fluid.{phase}.viscosity
Pa*s   | viscosity?                          | _phase.viscosity
kg/m^3 | rock density?                       | rock.thermal.density
kg/m^3 | surface density?                    | fluid.{phase}.surface_density
kg/m^3 | density? downhole?                  | fluid.{phase}.density
kg/m^3 | density                             | _phase.density
1/Pa   | total compressibility !rock !fluids         | fluid.total_compressibility
1/Pa   | rock compressibility?               | rock.compressibility
1/Pa   | compressibility?                    | fluid.{phase}.compressibility
1/Pa   | compressibility fluids              | _phases.compressibility
J/kg/K | rock heat_capacity?                 | rock.thermal.heat_capacity
W/m/K  | rock conductivity?                  | rock.thermal.conductivity
K/m    | gradient?                           | initial.temperature_gradient
rad    | dip                                 | grid.dip

Pa | entry_pressure caprock                  | regions.caprock.entry_pressure
Pa | entry_pressure capillary?               | curves.entry_pressure
Pa | reference_pressure                      | fluid.reference_pressure
Pa | initial pressure? uniform? !well !clash_noun !result !boundary | initial.pressure
Pa | injector highest/limit highest? limit? under? pressure? bhp? well? !clash | injector.bhp_limit
Pa | producer lowest/limit lowest? limit? pressure? bhp? well? !clash | producer.bhp_limit
Pa | injector held under pressure? bhp? well? !clash | injector.bhp_limit
Pa | producer held above pressure? bhp? well? !clash | producer.bhp_limit
Pa | bhp/by_pressure !against by_pressure? bhp? pressure? well? !result | {well}.bhp
Pa | against compare pressure? bhp? well? !weak !clash !flood | {well}.bhp
Pa | pressure? well? !weak !clash !result !flood | {well}.bhp
Pa | reservoir pressure uniform? !held !well !clash !result | initial.pressure
Pa | reservoir uniform? !held !weak !well !clash !result | initial.pressure
Pa | pressure uniform? !held !weak !injector !producer !well !boundary !result !flood | initial.pressure
K  | initial temperature? t? uniform? !well !result | initial.temperature
K  | injector temperature? t? well? !weak !clash !result | injector.temperature
K  | brine temperature? !injector !geothermal !well | initial.temperature
K  | reservoir temperature? t? uniform? !clash !result | initial.temperature
K  | temperature? t? uniform? !water !gas !injector !well !clash !result | initial.temperature

m^3/s | highest/limit highest? limit? rate? surface? well? !total !result | {well}.rate_limit
m^3/s | total rate? by_rate? surface? well? !result | {well}.total_rate
m^3/s | rate? by_rate? surface? well? !result       | {well}.rate
m^3/s | doublet rate? by_rate? !result              | injector.rate
kg/s  | total rate? by_rate? well? !result          | {well}.total_mass_rate
kg/s  | rate? by_rate? well? !result                | {well}.mass_rate
kg/s  | doublet rate? by_rate? !result              | injector.mass_rate
PV/s  | rate? by_rate? total? well? !each           | {well}.pore_volume_rate
PV    | shown/listed moment/listed after? result? snapshot? saturation? !until | schedule.snapshot_pore_volumes
PV    | total? until? highest? well? !each !producer | targets.pore_volumes_injected
kg    | injector total? until? well? !each !as_rate | targets.injected_mass
m^3   | injector total? until? well? !each !as_rate | targets.injected_volume

s | step highest time?                       | solver.max_step
s | step time? size? length? shown?          | schedule.report_step
s | every shown snapshot? result?            | schedule.report_step
s | shut after injector well?                | schedule.injection_time
s | shown listed after? result? snapshot? saturation?    | schedule.snapshots
s | shown after result? snapshot? time?      | _time
s | run until/highest time?                  | _time
s | time? t? total? length? shut? monitor? well? cell? caprock? !result | _time
s | time? shown result                       | _time

m x3 | cell size?                      | grid.cell_size
m x2 | cell size? horizontal?          | grid.cell_size
m x3 | correlation                           | rock.heterogeneity.correlation_length
m x3 | each/they after_cells size?          | grid.cell_size
m x2 | each/they after_cells size?          | grid.cell_size
m x3 | size? total? !layer !each !they !cell_sized                  | grid.size
m x2 | size? area? square? horizontal? !each !they !cell_sized       | grid.length grid.width
m | point well                               | {well}.position
m | radius !reservoir well?                  | {wells}.radius
m | diameter !reservoir well?                | {wells}.diameter
m | correlation horizontal?                  | _correlation
m | relief structure?                        | grid.relief
m | structure thickness                      | _height
m | contact depth?                           | initial.contact_depth
m | datum depth?                             | initial.datum_depth
m | spacing well between?                   | well_spacing
m | depth after_pressure !top                | _datum
m | depth/top depth? top? initial? structure? !caprock !well !cell !numbered | grid.top_depth
m | caprock thickness?                       | regions.caprock.thickness
m | well length? horizontal                  | {well}.length {well}.direction
m | well length !weak                        | {well}.length
m | cell x size?                       | _size.x
m | cell y size?                       | _size.y
m | cell z/thickness/vertical size?    | _size.z
m | cell length                        | _size.x
m | cell width                         | _size.y
m | cell size? square? horizontal?     | _size.x _size.y
m | total thickness                          | grid.thickness
m | layer plural/numbered/each/first/second/third/last thickness? !weak | grid.layer_thickness
m | thickness/z !plural                      | grid.thickness
m | layer !plural                            | grid.thickness
m | a_side boundary? end? square? length? each? | grid.length grid.width
m | length width                             | grid.length grid.width
m | square size? length? width?              | grid.length grid.width
m | length/x x? length? total? structure?    | grid.length
m | width/y y? width? structure?             | grid.width
m | buried !layer                            | grid.top_depth
"""

# A quantity of one of these never gets a role that was meant for the reservoir as a whole.
NARROW = frozenset({"caprock", "well", "cell"})


@dataclass(frozen=True)
class Role:
    needs: tuple[frozenset[str], ...]
    bars: frozenset[str]
    names: frozenset[str]
    """Every tag that the role uses."""
    keys: tuple[str, ...]

    def fits(self, tags: set[str]) -> bool:
        is_for_it = not (tags & NARROW) or bool(tags & NARROW & self.names)
        return is_for_it and not (tags & self.bars) and all(tags & need for need in self.needs)


@functools.cache
def roles_of(kind: str) -> list[Role]:
    """A ratio is written bare or in per cent."""
    roles = []
    for line in filter(None, TABLE.splitlines()):
        written, cues, keys = (part.split() for part in line.split("|"))
        if " ".join(written) == kind or (written == ["ratio"] and kind in ("bare", "1")):
            needs = tuple(frozenset(cue.split("/")) for cue in cues if cue[0] != "!" and cue[-1] != "?")
            bars = frozenset(cue[1:] for cue in cues if cue[0] == "!")
            names = frozenset(tag for cue in cues if cue[0] != "!" for tag in re.split("/", cue.rstrip("?")))
            roles.append(Role(needs, bars, names, tuple(keys)))
    return roles


@functools.cache
def cues_of(kind: str) -> frozenset[str]:
    return frozenset().union(*(role.names for role in roles_of(kind)))


def find_role(kind: str, tags: set[str]) -> tuple[Role, list[str]] | None:
    """The role, and its keys for the phase and the wells that the tags name."""
    phases = [phase for phase in ("water", "oil", "gas") if phase in tags]
    wells = [well for well in ("injector", "producer") if well in tags]
    for role in roles_of(kind):
        template = " ".join(role.keys)
        if ("{phase}" in template and len(phases) != 1) or ("{well}" in template and len(wells) != 1):
            continue
        if role.fits(tags):
            blanks = {
                "phase": "".join(phases),
                "well": "".join(wells),
                "wells": wells[0] if len(wells) == 1 else "_both",
            }
            return role, template.format(**blanks).split()
    return None
