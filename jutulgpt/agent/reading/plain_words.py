"""Words that change nothing in a model, and words that ask for what a spec cannot give.

A word belongs in FILLER only if no sentence can use it to change a value's meaning. "Near", "if", "except", "high" and
"net" all can, so they are in no table and are reported.
"""

FILLER = """
a, an, the, of, at, in, on, to, for, by, from, as, is, are, be, being, has, have, having, this, that
these, those, there, here, i, we, me, us, my, our, you, your, 'd, ’d, 'm, ’m, 's, ’s, 'll, ’ll, 've, 're, am, do, does
please, pls, kindly, thanks, thank you, many thanks, thanks in advance, cheers, hi, hello, hey, dear, team, regards
best regards, good morning, good afternoon, ok, okay, so, also, too, as well, just, now, again, finally, actually
can, could, would, will, shall, should, must, may, let, lets, love, wanted, wants, needed, needs, wish, help, going, go
get, got
give~, given, make~, made, build~, built, create~, set, sets, setting~, set up, setup, use~, assume~, assuming, take~
consider~, suppose, imagine, put, place~, locate~, location~, position~, sit, sits, sitting, lie, lies, lying, drill~
perform, carry out, generate, prepare, construct, design, define~, specify, specified, apply, applied, choose, pick
include~, change~, update~, modify, edit, instead, rerun, re run, redo, fix~
operate~, work~, control~, controlled, constant, steady, continuous, continuously
model, models, modelling, modeling, modelled, modeled, case, study, problem, scenario, example, test, experiment
deck, script, copy, project, exercise, task, request, job, system, pattern, configuration, layout, scheme, process
operation~, type, style
simple, basic, standard, classic, classical, typical, ordinary, plain, usual, conventional, textbook, quick, quickly
small, little, toy, generic, synthetic, idealised, idealized, conceptual, demo, new, default, defaults, nice
reasonable, sensible, suitable, appropriate, realistic, everything else, anything else, the rest, whatever, otherwise
rest as default, is fine, are fine, up to you, your choice, you like, you think, for me, for a class, for my class
about, approximately, approx, approx., roughly, around, circa, some, exactly, precisely, nominal, say, ~, ≈
equal, equals, equally, evenly, value, values, parameter~, property, properties, data, input~, unit, units, item
quantity, details, description, specification~, spec, summary, notes, note, follows, following, as follows, condition~
geometry, schedule, physics, numerics, petrophysics, pvt, general, overview, objective, goal, state, name, symbol
field units, oilfield units, metric units, si units, metric, si, ratio, coefficient, fraction, factor, curve, curves
function~, distribution, distributed, cartesian, regular, structured, rectangular, shaped, numerical, dynamic, absolute
mean, average, averaging, effective, whole, entire, full, complete, over, through, via, along, within
cover~, spanning, spans, extending, consist~, comprise~, contain~, made up, composed, represent~, respectively
filled, saturated, bearing, flow, flows, supercritical, deep saline,
slightly compressible, compressible, isothermal, geological, geologic, permanent, onshore, offshore, correlated
spatially, spatially correlated, jutuldarcy, jutul, jutulgpt, julia, simulator, interested, curious, looking, look
investigate, explore, evaluate, assess, check, out, way, well test, mass, volume, amount, direction
deliver~, receive~, feed~, fed, drive, drives, driven, driving, pump, pumps, pumped, pumping, pinned
impose~, prescribe~, enforce~, treat~, expect~, worth, stand~, come~, appreciate~, possible, if possible, able, aim~
plan, planning, attempt, idea, think, believe, sure, really, very, fairly, quite, rather, simply, basically
first of all, first off, overall setup, key, main, relevant, known, listed, below are, here is, here's
student~, course, lecture, teaching, thesis, paper, colleague~, boss, supervisor, homework, assignment, tutorial
benchmark, reference case, base case, baseline, pilot, scoping, screening, sanity check, quick look, first pass
today, asap, for now, for simplicity, that's all, that is all, great, good, perfect, much appreciated, sorry, folks
nothing fancy, nothing special, plume, element, symmetry element, arrangement, arranged, laid out, piece, portion, body
space, plan view
map view, in plan, resolve~, described, characterised, characterized, defined by, feature~, featuring, namely, i.e.
setup of, settings, assumptions, controls, fluid system, wise, fully, completely, entirely
any, anything, something, during, stack, how this works, how it works, all right, alright, right now, right away, yes
morning, afternoon, evening, greetings, sincerely, kind regards, best wishes, thx, ta, appreciated, grateful, glad
hope, hoping, wonder~, mind, might, wanna, ask~, require~, requirement~, instruction~, follow, according, based, basis
starting point, kick off, launch, execute, solve, solved, conduct, put together, whip up, spin up
throw together, knock up, mock up, provide~, supply, supplied, supplies, send, return, write, write up, present~, offer
enter~, fed in, flowed, operation, operating, operational, mode, strategy, programme, program, campaign, development
select~, chosen, decide, adopt~, employ~, utilise, utilize, specifying, stated, mentioned, above values, values below
straightforward, minimal, modest, easy, elementary, familiar, well known, canonical, traditional, regular old, vanilla
 common, ideal, hypothetical, imaginary, illustrative, representative, simplified, made up numbers, rough
own, itself, themselves, such, thus, hence, therefore, however, though, anyway, besides, additionally, furthermore
moreover, in addition, also note, lastly, meanwhile, likewise, in other words, that is, in short, in particular
remaining parameters, other parameters, other values, other properties, other settings, all else, all other parameters
the details, leave, left to you, fill in, fill in the gaps, unspecified, as needed, as you see fit, as appropriate
good enough, enough, will do, fine by me, no preference, not sure, don't care, doesn't matter, does not matter
class, classroom, workshop, training, research, review, meeting, presentation, client, manager, company, asset
characteristics, attributes, information, info, figures below, numbers, entry, entries, title, topic, subject
computational, simulated domain, physical, spatial, geometric, areal pattern, orthogonal, box shaped, shoebox, shape
equal sized, equally sized, evenly spaced, straight, direct, directly, steadily, nonstop, the whole time
at all times, always, all the time, from day one, from the start, from the outset, worth of, elapsed, calendar
situated, found, resides, resting, hosts, hosted, host, exhibits, characterise~, possess~, carry, carries, amounts to
equal thickness, equally thick, equal size, e.g., for example, ca., stick, doing, yourself, myself, assumption
convenient, useful
fast, trivial, typically
available, desired, necessary, sufficient
examples, multiphase, onto, done, still, designed, pure, code, implement~, symmetric, demonstration, interest
interesting, real, ready, intended, purpose, purposes, because, since, involve~, concern~, regarding, talk~, said
call it, known as, so called, happy, keen, plausible, decent, safe, harmless, placeholder, guess, guesses, best guess
judgement, judgment, discretion, free to, feel free, go ahead, decide, suggest~, recommend~, something like, sort of
kind of, kind, a bit, or so, more or less, give or take, ish, circa, all told, in the usual way, as usual, as always
per usual, the usual, no frills, bare bones, barebones, starter, beginner, introductory, intro, sample case, smoke test
trial, trial run, play, playing, get started, getting started, get a feel, feel, sense, picture, thing, things, stuff
lot, a lot, very much, so much, ahead, around with, opposite the injector, opposite the producer
opposite to the injector, opposite to the producer, no need to ask
"""

RESULTS = """
results, result, recovery, recovery factor, oil recovery, water cut, watercut, breakthrough, water breakthrough
breakthrough time, break through, breaks through, thermal breakthrough, front, water front, saturation front
plume extent, plume migration, profile~, history, figure~, over time, against time, versus time, vs time
with time, as a function of time, evolution, evolve~, performance, sweep efficiency, mass balance, material balance
at the end, final, happens, arrive~, spread~, move~, recover~, oil in place, behaviour, behavior, response, when
reach~, well curves, production curves, cross section, peak, decline~, trapped, dissolved, mobile, escape~, inventory
"""

BEYOND_SPEC = """
compositional, equation of state, eos, peng robinson, miscible, multicomponent, multi component, condensate
fracture, fractures, fractured, fracturing, dual porosity, dual permeability, dfn, tracer~, black oil, blackoil
three phase, 3 phase, dissolved gas, solution gas, live oil, bubble point, gas cap, gor, gas oil ratio, wag
water alternating gas, polymer~, multisegment, multi segment, deviated, slanted, multilateral, unstructured, pebi
steady state, voronoi, radial, mpi, gpu, diffusion, hydrogen, nitrogen, group control, voidage replacement, nine spot
9 spot
seven spot, 7 spot, staggered, net to gross, ntg, fault~, channel~, adjoint, eor, enhanced oil recovery, solvent
"""

IMPOSSIBLE = """
combustion, in situ combustion, insitu combustion, fire flood~, fireflood~, steam, steamflood~, sagd, geomechanics
geomechanical, subsidence, poroelastic, poroelasticity, seismicity, seismic, stress, hydraulic fracturing, fracking
geochemistry, geochemical, reactive, chemical reaction~, mineralisation, mineralization, precipitation, acidizing
acidising, acid, surfactant~, foam, alkaline, asp, microbial, hydrate~, asphaltene~, wax, sand production, low salinity
non darcy, forchheimer, adsorption, coalbed methane, electromagnetic, nanoparticle~, emulsion~, gas lift, pyrolysis
"""
