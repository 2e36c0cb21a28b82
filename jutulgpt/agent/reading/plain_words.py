"""Words that change nothing in a model, and words that ask for what a spec cannot give.

FILLER holds grammar, courtesies, the verbs of asking and the nouns for a model. It holds no word that can describe a
rock, a fluid, a well or a process, alone or beside the words of `vocabulary`: "saturated", "drive", "group", "clean",
"effective" and "factor" all can, so they are reported. A verb is here in the form that asks ("make it"), and not in
the one that describes ("the well makes water").
"""

FILLER = """
a, an, the, of, at, in, on, to, for, by, from, as, through, via, along, is, are, be, being, has, have, having, this
that, these, those, there, here, i, we, me, us, my, our, you, your, 'd, ’d, 'm, ’m, 's, ’s, 'll, ’ll, 've, 're, am, do
does, can, could, would, will, shall, should, must, let, lets, so, also, just, now, actually, instead, respectively
that is, as follows, i.e., e.g., for example, {, }, u, please, pls, kindly, thanks, thank you, many thanks
thanks in advance, thx, cheers, hi, hello, hey, dear, hi all, hello all, dear all, hi team, hello team, dear team
hey team, good morning, good afternoon, regards, best regards, kind regards, warm regards, best wishes, sincerely
yours sincerely, yours faithfully, ok, okay, if possible, if you can, if you could, let me know, no rush
when you get a chance, when you have a moment, much appreciated, what if, what happens if, what would happen if
what happens when, for simplicity, nothing fancy, wants, needs, give, given, make, build, create, set, set up, setup
set it up, set this up, use, assume, assuming, take, consider, suppose, imagine, put, place, placed, located, location
position, positioned, drilled, sits, lies, perform, carry out, generate, prepare, construct, define, specify, specified
choose, pick, update, modify, edit, rerun, re run, redo, operate~, control, controls, controlled, leave, go with
made of, consists of, consisting of, investigate, explore, evaluate, assess, look at, looking at, model, models
modelling, modeling, modelled, modeled, case, study, problem, scenario, example, test, demo, exercise, deck, script
copy, request, system, pattern, configuration, layout, scheme, process, plume, base case, unit, units, value, values
parameter, parameters, property, properties, quantity, item, data, input, inputs, settings, conditions, geometry
schedule, summary, subject, field units, oilfield units, metric units, si units, (fraction), small model, small case
small test, small example, small demo, quick look, jutuldarcy, jutul, jutulgpt, simulator, simple, basic, standard
classic, classical, typical, textbook, generic, synthetic, quick, default, defaults, sensible, reasonable
everything else, anything else, the rest, whatever, up to you, is fine, are fine, mean, average, avg, whole, entire
cartesian, rectangular, box shaped, equal thickness, equally thick, slightly compressible, opposite the injector
opposite the producer, opposite to the injector, opposite to the producer, type, something, yourself, is enough, toward
towards, during, w/, make sense, makes sense, nothing complicated, nothing else, not specified, haven't specified
remaining inputs, baseline, sanity check, independent check, benchmark, first look, back of the envelope, numbers, notes
details, plan to, intend to, require, evaluating, assessing, considering, planning, preparing, writing, testing, asked
would be great, grateful, appreciate, do you mind, would you mind, we get, i get, 've got, ’ve got, we got, looks like
new to, learning about, dear sir or madam, bonjour, merci, best, yo, is it possible to, hope you are well
i hope this email finds you well, as discussed, change the, change it, the following, should be used, is used, project
thanks again, thanks a million, how it goes, do the needful, easy one, guess the rest, for the first time, same idea as
in all of them, from day one, starts on day one, lol, any, how this works, stack of, screening study, screening number
"""

OFFICE = """
colleague~, boss, supervisor, manager, client~, customer~, partner~, student~, professor, teacher, engineer~, geologist~
someone, university, meeting~, course, class, lecture, thesis, paper, presentation, slides, homework, assignment
tutorial, workshop, teaching, review, deadline, email, spreadsheet, tool, today, tomorrow, management, town, phone
tonight, yesterday, next week, last week, municipality, hospital, campus, greenhouse~, teach, introductory, geoscience
master's, power station, power plant, cement plant, licence application, part of my, from the call, as agreed
before tomorrow, before the meeting, by monday, by tuesday, by wednesday, by thursday, by friday, monday's, tuesday's
wednesday's, thursday's, friday's, on monday, on tuesday, on wednesday, on thursday, on friday, the team, operator
asset, audit, upcoming, ahead of, sorry, sorry to bother you, further to our call, reservoir engineer
our lease, in house code, benchmarking
"""
"""People and occasions, which are filler too."""

PLACES = """
north sea, norwegian sea, barents sea, gulf coast, gulf of mexico, middle east, west africa, west texas, east texas
north slope, north dakota, new mexico, permian basin, illinois basin, williston basin, paris basin, texas, oklahoma
kansas, wyoming, california, louisiana, alaska, illinois, alberta, saskatchewan, norway, norwegian, denmark, danish
netherlands, the netherlands, dutch, germany, german, france, uk, australia, brazil, oman, abu dhabi
"""
"""Regions, which say where a project is and nothing of its physics. A named field or formation may, and is reported."""

BEFORE_NUMBER = """
about, approximately, approx, approx., roughly, around, circa, ca., abt, exactly, say, ~, ≈, over, over the next
for the next, equal to, equals, averages, averaging, cover~, spans, spanning, takes, makes, gives, gets, deliver~
receive~, pump, pumps, flowing, flow at, flows at, flow for, flows for, choked to, go, goes, making, doing, gave, equal
maybe, amount to, amounts to, continues for, contains, was logged at, was measured at
"""
"""They ask for nothing in front of a number. Elsewhere they may: "around the injector", "oil over water"."""

RESULTS = """
results, result, recovery, recovery factor, oil recovery, water cut, watercut, breakthrough, water breakthrough
breakthrough time, time to breakthrough, break through, breaks through, thermal breakthrough, front, water front
saturation front, plume extent, plume migration, profile, profiles, history, figure, figures, over time, against time
versus time, vs time, with time, as a function of time, evolution, performance, sweep efficiency, mass balance
material balance, at the end, final, oil in place, behaviour, behavior, response, reserves, how long, how fast
how quickly, well curves, production curves, inventory, is trapped, gets trapped, trapped co2
"""

OUTCOMES = """
happen, happens, evolve, evolves, arrive, arrives, spread, spreads, move, moves, recover, recovers, recovered, develop
develops, fall, falls, drops, rise, rises, grow, grows, decline, declines, reach, reaches, cool down, cools, ends up
escape, escapes, peak, change, changes
"""
"""What a question may ask about: "how the pressure declines". Anywhere else they prescribe: "the rate declines"."""

BEYOND_SPEC = """
compositional, equation of state, eos, peng robinson, miscible, multicomponent, multi component, condensate, fracture
fractures, fractured, fracturing, dual porosity, dual permeability, dfn, tracer~, black oil, blackoil, three phase
3 phase, dissolved gas, solution gas, live oil, bubble point, gas cap, gor, gas oil ratio, wag, water alternating gas
polymer~, multisegment, multi segment, deviated, slanted, multilateral, unstructured, pebi, steady state, voronoi
radial, mpi, gpu, diffusion, hydrogen, nitrogen, group control, voidage replacement, nine spot, 9 spot, carter tracy
fetkovich, norne, spe, egg model, olympus, brugge, volve, sleipner, johansen, seven spot, 7 spot, staggered
fault~, channel~, adjoint, eor, enhanced oil recovery, solvent, saturated, volatile, wet gas
rich gas, retrograde, oil rim, oil leg, water leg, edge water, bottom water, water depth, water drive, waterdrive
aquifer drive, aquifer support, influx, gas drive, gravity drainage, compaction, group rate, oil sands, rock pressure
what we inject, what is injected, reservoir rate, reservoir injection rate, pressure test
"""

IMPOSSIBLE = """
combustion, in situ combustion, insitu combustion, fire flood~, fireflood~, steam, steamflood~, sagd, geomechanics
geomechanical, subsidence, poroelastic, poroelasticity, seismicity, seismic, stress, hydraulic fracturing, fracking
geochemistry, geochemical, reactive, chemical reaction~, mineralisation, mineralization, precipitation, acidizing
acidising, acid, surfactant~, foam, alkaline, asp, microbial, hydrate~, asphaltene~, wax, sand production, low salinity
non darcy, forchheimer, adsorption, coalbed methane, electromagnetic, nanoparticle~, emulsion~, gas lift, pyrolysis
"""
