"""The words that carry meaning. A line is `tags: phrases`; `~` stands for a word's endings.

Case, hyphens and underscores do not matter, and the longest phrase wins. A tag with `=` states a key outright.
A `loose` word is as often plain English: it can give a number its role, and asks for nothing where it does not.
"""

SUBJECTS = """
injector well: source well, input well, injector, inj, injection well, injecting well, injector well, inlet
injector well plural: injectors, injection wells, injector wells
injector: inject~, injection, store, stored, storing
injector given:injector.(temperature|\\w*rate): reinject~, re inject~, reinjection, re injection
injector: puts in, pushes in, push in, pump in, pumping in, pumps in, pumped in, pump into, put in, goes in, go in
injector: pumped into, pumps into, pumping into, water in at
injector well: down the injector
injector: goes into, going into, go into, goes back, going back
injector: going in, circulate~, circulation, returned, goes back in, put back
injector temperature: return temperature
injector well injector.count=1: one injecting, one injects, one injecting well, one for injection
producer well producer.count=1: one producing, one produces, one producing well, one for production
injector rate: qinj, q inj, qi
injector pressure bhp: pinj, p inj
producer well has_oil: oil well
producer well: sink, offtake well, producer, prod, production well, producing well, producer well, extraction well
producer well: withdrawal well, outlet
producer well plural: producers, production wells, producing wells, producer wells
producer: draws, draw off, lift~, produce~, production, withdraw~, withdrawal, extract~, extraction, offtake
producer: drawn down to, prd, pumped off at
producer: off take, drain~, pump out, pumps out, pumped out, pumping out, takes out, take out, comes out, pull~
producer pressure bhp: pwf, p wf, pprod, p prod, back pressure, backpressure
well: the first well, the second well, the other well, well, wellbore, well bore, borehole
well plural: injector producer pair, producer injector pair, injector/producer pair, wells, wellbores, well pair
well plural: pair of wells
reservoir: reservoir, formation, sand, sandstone, domain, field, sector, sand body, pay zone, porous medium
reservoir: porous media, porous rock, in situ, insitu, pool, deposit, accumulation, interval, rock volume, model domain
reservoir: layer of sand, storage unit, storage site, medium, box, block, slab, rectangle, full field
reservoir given:permeability: carbonate, limestone, chalk, dolomite
reservoir given:grid.(size|length): core, core plug, sandpack, sand pack, sandbox, sand box, sample, cube, strip
reservoir given:boundaries: fault block, compartment, tank
reservoir aquifer: aquifer
reservoir aquifer brine: saline aquifer, deep saline aquifer, saline formation, brine aquifer, saline reservoir
reservoir aquifer brine: brine formation
reservoir has_oil: oil reservoir, oil field, oilfield, oil bearing, oil filled
reservoir has_oil: undersaturated oil reservoir, undersaturated reservoir
has_oil: above its bubble point, above the bubble point, above bubble point
reservoir has_oil given:permeability|oil.viscosity: oil sand
reservoir has_gas: gas reservoir, gas field, gas sand
reservoir injector: into the reservoir, into the aquifer, into the formation
caprock: caprock, cap rock, seal, top seal, shale caprock, shale seal, sealing layer, shale cap, sealing caprock
cell: cell, gridblock, grid block, grid cell, gridcell
cell plural: cells, gridblocks, grid blocks, grid cells, gridcells, blocks, elements
cell size: block size, block dimensions, grid spacing, cell spacing
cell each: each block
grid: grid, mesh, gridded, meshed, discretise~, discretize~, discretisation, discretization, divided into, split into
grid: resolution
layer: layer, zone, stratum, bed
layer plural: layers, zones, strata, beds
layer plural each: stacked, layering, layered, per layer, by layer, layer by layer, stratified, layer cake, multilayer
layer plural each: multi layer
layer first: top layer, upper layer, uppermost layer, first layer, top one, upper one, top zone, upper zone, on top
layer first: upper sand
layer second: middle layer, second layer, middle one, middle zone
layer third: third layer
layer last: bottom layer, lower layer, lowest layer, lowermost layer, last layer, bottom one, lower one, bottom zone
layer last: lower zone, lower sand
boundary: boundary, boundaries, boundary condition~, bc, bcs, outer boundary, outer boundaries, edges, sides, all sides
boundary lateral: lateral boundary, lateral boundaries, side boundaries, lateral sides, laterally, four sides
water: wtr, wat, h2o, h₂o
water: water, seawater, sea water, aqueous, formation water
water brine: brine, saline, salty, salt water, saltwater
brine has_water: initially filled with brine, initially full of brine, initially brine filled, initially brine saturated
brine has_water: initially saturated with brine, brine filled, brine saturated, filled with brine, saturated with brine
brine has_water: water bearing
oil: oil, undersaturated oil, crude, crude oil, dead oil, oleic
gas: gas
gas has_gas: natural gas, dry gas, methane
gas co2: co2, co₂, carbon dioxide, scco2, supercritical co2, carbon, ccs
liquid: liquid, liquids, total liquid
fluids: fluid, fluids, phase, phases
rock: rock, pore
"""

PROPERTIES = """
porosity: porosity, porosities, phi, φ, ϕ, poro, por, porous, pore fraction, void fraction
permeability: permeability, permeabilities, perm, perms, k, kh, kx, permx, kx = ky, absolute permeability
permeability vertical: vertical permeability, vertical perm, kv, kz, permz
permeability isotropic: kx = ky = kz
net_to_gross: net to gross, ntg, net/gross
kv_kh: kv/kh, kz/kx, kv:kh, kvkh, kv to kh, vertical to horizontal permeability, vertical/horizontal permeability
kv_kh: vertical anisotropy, anisotropy, permeability anisotropy
viscosity: viscosity, viscosities, visc, mu, μ, µ
viscosity oil: mu o, muo, mu oil, μo, µo, μ o, µ o, μ oil, µ oil
viscosity water: mu w, muw, mu water, μw, µw, μ w, µ w, μ water, µ water
viscosity gas: mu g, mug, μg, µg, μ g, µ g
density: density, densities, rho, ρ
density rock: grain density
density oil: rho o, rhoo, ρo, ρ o
density water: rho w, rhow, ρw, ρ w
density gas: rho g, rhog, ρg, ρ g
compressibility: compressibility, compressibilities
compressibility rock: cr, c r, cf, c f, formation compressibility, pore volume compressibility
compressibility oil: c o
compressibility total: ct, c t, system compressibility
compressibility water: cw, c w
volume_factor: formation volume factor, fvf
volume_factor oil: bo
volume_factor water: bw
api: api, api gravity, ° api, degrees api
specific_gravity: specific gravity, sg
specific_gravity gas: gas gravity
mobility_ratio: mobility, mobilities, mobility ratio~, end point mobility ratio, endpoint mobility ratio, m =
viscosity_ratio: viscosity ratio~, oil water viscosity ratio, oil/water viscosity ratio, oil to water viscosity ratio
salinity: salinity, nacl, salt, tds, salt content, total dissolved solids
pressure: pressure, pressures, p, pressurised, pressurized
pressure bhp: bhp, bhps, fbhp, bhfp, bottom hole pressure~, bottomhole pressure~, downhole pressure~, flowing pressure
pressure bhp: flowing bhp, flowing bottomhole pressure, flowing bottom hole pressure
bhp: bottom hole, bottomhole, downhole
pressure initial: pi, p i, p0, p 0, pinit, p init, pore pressure, pres, p res
entry_pressure: entry pressure, capillary entry pressure, threshold pressure, capillary threshold pressure, pe
reference_pressure: reference pressure, pref, p ref
temperature: temperature, temperatures, temp
t: t
temperature initial: t0, t res, tres
gradient: gradient, geothermal gradient, temperature gradient, thermal gradient
heat_capacity: heat capacity, specific heat, specific heat capacity
conductivity: thermal conductivity, heat conductivity
saturation: saturation, saturations
saturation water: sw, s w
saturation oil: so =
saturation water initial: swi, s wi, sw i, sw0, swinit
saturation oil initial: soi, s oi
residual: residual, residuals, residual saturation~, irreducible, connate, immobile
residual water: swc, swr, swirr, swir, s wc, s wr
residual oil: sor, sorw, s or
residual gas: sgr, s gr
trapped: maximum trapped gas saturation, trapped gas saturation, trapped saturation
exponent: exponent, exponents, corey exponent~, n =
exponent water: nw, n w
exponent oil: no =, n o, now =
exponent gas: ng, n g
endpoint: endpoint~, end point~
endpoint water: krw, krw0, krw max, krwmax, krw end
endpoint oil: kro, kro0, kro max, kromax, kro end
endpoint gas: krg, krg0, krg max
rate: rate, rates, flow rate~, flowrate~, q, mass rate, mass flow rate
length: length, long, lx, l =, in length
width: width, wide, ly, w =, in width
thickness: thickness, thicknesses, thick, lz, h, height, tall, high, pay, net pay, net thickness, pay thickness
thickness: vertical extent, in thickness
square loose: square
square: on a side, on each side, per side, each side, side length, a side, across
size loose: size, sizes, sized, dimension, dimensions, extent, measure~, footprint
area loose: area, areal extent
depth: depth, deep, down, tvd, tvdss, buried, below ground, below the surface, below surface, below sea level
depth: below the seabed, below seabed, beneath the surface, under the surface, below ground level, below the ground
depth: underground, subsea
depth top: tops, depth to top, burial depth, burial
datum: datum, datum depth, reference depth
contact: contact, owc, woc, gwc, oil water contact, water oil contact, gas water contact
radius: radius, radii
radius well: rw, r w
diameter: diameter
skin: skin, skin factor
spacing: spacing, distance, separation
spacing well: apart, separated, spaced, away
time loose: duration, time, period, horizon, span, lifetime, life, lifespan, timeframe, time frame, timespan, time span
time: length of time
time run: sim time, simulation length, run length, length of the run, length of run, length of the simulation, stop at
time run: stopping after, stopping at, stop after, end after, finish after, simulation time, run time, runtime, end time
time run: final time, total time
time run: end the run after, end the run at, stop the run after, stop the run at, end the simulation after
time run: end the simulation at, stop the simulation after, stop the simulation at, ends after, ending after
time run: time horizon, t end, tmax
step: step, steps, timestep~, time step~, report step~, reporting step~, report interval~, reporting interval~, dt
step: intervals
cycle: cycle, cycles, cyclic, cycling, repeat~, cyclically
relief: relief, amplitude, closure, structural relief
dip: dip, dips, dipping, dip angle, tilt~, inclined
correlation: correlation length~, correlation range
deviation: standard deviation~, std, std dev, sigma, σ
dykstra: dykstra parsons, dykstra parsons coefficient, vdp, v dp
seed: seed, random seed
count: number of, no. of, count
count cell: nx x ny x nz, nx × ny × nz, nx by ny by nz, nx x ny, nx × ny, nx/ny/nz, cell count, cell counts
size: l x w x h, l × w × h, lx x ly x lz, lx × ly × lz, length x width x thickness, length x width x height
size: length × width × thickness, length × width × height
size cell: dx x dy x dz, dx × dy × dz
count cell x: nx
count cell y: ny
count cell z: nz
size cell x: dx, δx
size cell y: dy, δy
size cell z: dz, δz
"""

QUALIFIERS = """
initial: initial, initially, start~, begin~, beginning, original, originally, virgin, initialise~, initialize~
initial: before production, before injection, before the flood, prior to production, prior to injection, undisturbed
initial: at time zero, at the outset, at the start, initial state, init, discovery, discovered, was discovered
initial: starting out, starts out
highest: max, maximum, at most, up to, no more than, not more than, not exceed~, never exceed~, without exceeding, <=, ≤
highest: not to exceed, no higher than, not above, upper limit, ceiling, capped, cap, never above, stay below
highest pressure: upper pressure limit, upper pressure bound
lowest pressure: lower pressure limit, lower pressure bound
highest bhp: upper bhp limit
lowest bhp: lower bhp limit
highest: stays below, no greater than
lowest: min, minimum, at least, no less than, not less than, not below, no lower than, lower limit, floor, >=, ≥
lowest: never below, not fall below, not drop below, stay above, stays above
limit: limit~, constraint~, constrained, subject to
each: each, per well, apiece, all
each injector: per injector
each producer: per producer
both: both
total: total, in total, combined, share~, sharing, altogether, together, overall, between them, cumulative, in all
total: field wide, fieldwide
surface: surface, surface conditions, standard conditions, stock tank
downhole: reservoir conditions
top: top, crest, roof, topped at, topping out at
bottom: bottom, base
middle: middle
downward: shallowest first, shallowest to deepest, shallow to deep, uppermost first, starting at the top
downward: starting from the top, top layer first, downwards, downward, going down, going downwards, in order
downward: in that order
downward: top to bottom, going from the top, top down, top downwards, from the top
downward: from the top down, top first, top to base, top downward
upward: deepest first, deepest to shallowest, deep to shallow, starting at the bottom, starting from the bottom
upward: bottom layer first, upwards, upward, going up, bottom to top, bottom up, from the bottom, from the bottom up
upward: bottom first
upward: base to top
vertical: vertical, vertically
horizontal: horizontal, horizontally, areal, areally, lateral
isotropic: isotropic, in all directions, in every direction, in all three directions
x: x, x direction, x axis
y: y, y direction, y axis
z: z, z direction, z axis
logarithm: ln, ln k, lnk, ln(k)
until: until, till, to breakthrough, to water breakthrough
after: after, afterwards, thereafter
then: then, followed by, after that, after which, subsequently
added: a further, another, an additional, more
every: every
above: above, exceed~, higher than, more than, greater than, beyond, past
under: lower than, less than, fall below, falls below, drop below, drops below
under: under, beneath, below, underneath, overlain by, topped by, capped by, sealed by, capped with
between: between
only: only, alone, solely
single: single, lone, a single, one single
or: or, nor
add: add
software: eclipse, petrel, intersect, tnavigator, cmg, mrst, opm, matlab, python, excel
include: include~, incorporate~, account for, accounting for, take into account, taking into account, allow for
instead: instead of, in place of, rather than
pronoun: it, its
pronoun they: they, their, them
held: keep~, kept, hold~, held, maintain~, stay~, remain~, target~
compare: compare~, comparison, versus, vs, vs., sensitivity, vary, varying, sweep over, variants
compare against: against
wish: interested in, give me, want, like, need, care about, focus on
constant: constant, fixed
everywhere: everywhere, throughout
trial: try, trying, cases
compare: effect of, influence of, impact of, side by side, scenarios
favourable: favourable, favorable
unfavourable: unfavourable, unfavorable, adverse
no: no, not, without, never, none, off, absent, negligible, don't, do not, don’t
no ignore: ignore~, neglect~, omit~, disregard~, exclude~, leave out
shut: shut, shut in, shutin, stop~, idle, rest, shut down, buildup, build up, falloff, cease~
monitor: monitor~, post injection, observe~, observation, migration, migrate, let it migrate
monitor: then watch, then track, then follow
perforated: perforate~, perforation~, completed, completion~
corner: corner, one corner, first corner
corner plural: corners, four corners, each corner, every corner, all four corners
opposite: opposite, diagonally opposite, other, far, opposing, opposite one, other one, diagonally across
end: end, one end, edge, one side, side, one edge
end plural: ends, either end
centre: centre, center, central, centrally, centred, centered
west: west, western, left, left hand
east: east, eastern, right, right hand
south: south, southern
north: north, northern
southwest: southwest, south west, sw corner, lower left, bottom left, origin
southeast: southeast, south east, se, lower right, bottom right
northwest: northwest, north west, nw corner, upper left, top left
northeast: northeast, north east, ne, upper right, top right
closed: closed, no flow, noflow, sealed, no flux, zero flux
open: open, constant pressure boundary, constant pressure boundaries, infinite acting
file: file, grdecl, corner point
homogeneous: homogeneous, homogenous
uniform: uniform, uniformly
incompressible: incompressible
capillary: capillary pressure~, capillarity, capillary, capillary effects, capillary forces, pc
hysteresis: hysteresis, hysteretic, residual trapping
dissolution: dissolution, solubility, dissolution trapping, solubility trapping
isothermal: isothermal
run: sim, simulations, march, advance, run, runs, running, simulate~, simulation, forecast~, lasts, lasting
show: show~, plot~, report~, display~, draw, visualise, visualize, tell me, output, print, estimate, calculate
show question: how, what, how much, how far, when does, when will, whether, tell me when, see when, know when
show question: show when, show me when, find when, find out when, how long until, how long before, how long it takes
show question: how long does it take
show: outputs, deliverables, summarise, summarize, export, watch, illustrate, demonstrate, determine, find, learn
show: understand, compute, predict
show: track, see, know, chart, graph, find out, save
show snapshot: snapshot~, maps, map
"""

SCENARIOS = """
flood has_oil: wf, waterflood~, water flood~, secondary recovery
flood: swept, push~, flood~, displace~, displacement, sweep~
flood has_oil grid.dimensions=1: buckley leverett
flood has_oil reservoir grid.dimensions=1 given:grid.(size|length): coreflood~, core flood~
has_oil: initially full of oil, initially oil saturated, initially oil filled, initially filled with oil
has_oil: initially saturated with oil, oil water, water oil, oil/water system, water/oil system, oil/water model
has_oil: oil/water flow, oil water flow, saturated with oil, filled with oil
producer has_oil: oil out at, oil out
has_gas has_water: gas water, water gas
storage co2 gas: geological carbon storage, geological co2 storage
co2 brine: co2 brine, co2/brine, brine co2
storage: disposal, storage, geological storage, sequestration, sequester~
storage has_gas cyclic_storage: gas storage, natural gas storage, ugs, underground gas storage
cyclic_storage: seasonal, seasonally
geothermal given:injector.temperature: hot, hot water, warm water
geothermal: geothermal, cold, cooled, cool, colder, heat extraction
geothermal: heat production, heat recovery
geothermal: district heating, for heating, extract heat, extracting heat, produce heat, mine heat
geothermal: geothermal plant, geothermal heat, geothermal heating, geothermal energy, hydrothermal, chilled
geothermal pattern=doublet: geothermal doublet
pattern=doublet: doublet
single_phase: single phase, one phase, 1 phase, monophasic, single phase flow
two_phase: two phase, 2 phase, two phases, two phase flow, immiscible
depletion: primary production only, depletion only, primary depletion only
depletion: depletion drive, primary depletion, pressure depletion, natural depletion, blow down, draw down
depletion: deplete~, depletion, primary production, primary recovery, blowdown, drawdown test
depletion: pressure drawdown test
pattern=quarter_five_spot: quarter five spot, quarter 5 spot, quarter of a five spot, quarter of a 5 spot, qfs, q5s
pattern=quarter_five_spot: q5spot, 5 spot quarter, 5spot qtr, 5 spot qtr
pattern=quarter_five_spot: q5 spot, qtr five spot, qtr 5 spot, quarter 5spot, 1/4 5spot
pattern=quarter_five_spot: 1/4 five spot, 1/4 5 spot, ¼ five spot, quarter fivespot, one quarter of a five spot
pattern=quarter_five_spot: corner to corner, opposite corners, opposing corners, diagonally opposite corners
pattern=quarter_five_spot: one corner to the other, one corner to the opposite corner, one quarter five spot
pattern=quarter_five_spot: one corner to the opposite, diagonal corners, quarter pattern, five spot quarter
pattern=quarter_five_spot: quarter of an inverted five spot, quarter five spot pattern, diagonally opposed corners
pattern=five_spot: five spot, 5 spot, fivespot, full five spot
pattern=five_spot inverted: inverted five spot, inverted 5 spot
pattern=line_drive: line drive, linedrive, direct line drive, end to end, opposite ends, left to right
pattern=line_drive: one end to the other
pattern=peripheral: peripheral, periphery, perimeter
pattern=peripheral given:injector.: flanks
pattern=none: no wells, without wells
injector.count=0: no injector~, no injection, without injection, without an injector, no water injection
injector.count=0: no pressure support, without pressure support, nothing is injected
boundaries.all=closed: no aquifer, no aquifer support, no aquifer influx, without an aquifer
producer.count=0: no producer~, no production, without production, without a producer
grid.dimensions=1: 1d, 1 d model, one dimensional, 1 dimensional
grid.dimensions=2: 2d, two dimensional, 2 dimensional
grid.dimensions=3: 3d, three dimensional, 3 dimensional
grid.structure=dome: dome, domed, domal, dome shaped
grid.structure=anticline: anticline, anticlinal
grid.structure=flat: flat
initial.state=hydrostatic: hydrostatic, hydrostatically, hydrostatic equilibrium, gravity equilibrium
initial.state=hydrostatic: equilibrated
initial.state=hydrostatic initial pressure: hydrostatic pressure, hydrostatic initial pressure
lognormal: lognormal, log normal, lognormally, log normally, heterogeneous, heterogeneity, random, stochastic
lognormal: lognormally distributed, log normally distributed, lognormal distribution, spatially correlated
curves.wettability=water_wet: water wet, waterwet
curves.wettability=mixed_wet: mixed wet, intermediate wet, neutral wet, mixed wettability
curves.wettability=oil_wet has_oil: oil wet, oilwet
curves: corey, brooks corey, relative permeability, relative permeabilities, relperm~, rel perm~, kr, curves
quadratic: quadratic
linear: linear, straight line
report_month: monthly
report_year: each year, every year, yearly, annual, annually
report_quarter: quarterly
report_week: weekly
by_rate: rate control~, rate controlled, on rate, under rate control, constant rate, fixed rate
by_pressure: pressure control~, pressure controlled, bhp control~, bhp controlled, on pressure, on bhp
by_pressure: pressure only, pressure driven, on pressure control, constant bhp, fixed bhp, under pressure control
by_pressure: under bhp control, bottom hole pressure control
all_layers: all layers, all the layers, every layer, fully penetrating, full thickness, whole thickness
all_layers: fully perforated
section: cross section, cross sectional, vertical cross section, vertical section, vertical slice, x z, xz
"""

# Words for a size, which are no demand of their own where a key that matches the pattern is given.
QUALITIES = """
given:oil.(viscosity|api): heavy, light, viscous, fairly viscous, very viscous, medium viscosity
given:permeability: tight, permeable, high permeability, low permeability, good quality, high perm, low perm
given:grid.(cells|nx|cell_size): coarse, fine
given:grid.(size|thickness): thin
given:grid.(size|length|area): laboratory, lab, lab scale, laboratory scale, field scale, large, big, tiny, narrow
given:grid.(size|length): unit cube, unit square, unit box, unit length
given:grid.(size|length|area|cells|nx)|pattern: small
given:grid.(cells|nz|layer|structure|dip): gravity effects, buoyancy
given:grid.(cells|nz|layer|structure|dip)|api_gravity: gravity
given:grid.(size|length|area): elongated, long narrow, long thin, long and narrow, long and thin
given:top_depth: shallow
given:shut_in|monitoring_time: buildup test, build up test, pressure buildup test, falloff test, fall off test
given:duration: well test, short, brief, long term
"""

LINKS = """
link and: and, &, +, plus
link with: with, whose, which, where, using
link: while, whereas, but, into
label: :, =, |, →, ->, =>
"""

CHANGES = """
change doubled: double~, twice
change tripled: triple~, treble~
change halved: halve~
change up: raise~, increase~, boost~, higher, up, larger, bigger, longer, extend~, bump~, faster
change down: lower~, reduce~, decrease~, cut, drop, smaller, shorter, shorten~, slower, less
change scale: multiply, scale~, times, factor of, fold
change divide: divide
"""

MEANINGS = SUBJECTS + PROPERTIES + QUALIFIERS + SCENARIOS + QUALITIES + LINKS + CHANGES
