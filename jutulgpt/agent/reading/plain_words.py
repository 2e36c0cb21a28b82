"""Words that change nothing in a model, and words that ask for what a spec cannot give.

A word belongs in FILLER only if no sentence can use it to change a value's meaning. "Near", "if", "except", "high" and
"net" all can, so they are in no table and are reported. EVERYDAY words can too, so they pass only in a remark; PEOPLE,
OCCASIONS and OFFICE pass anywhere (see `asides`). None of them may name a fluid or a physical process.
"""

FILLER = """
a, an, the, of, at, in, on, to, for, by, from, as, is, are, be, being, has, have, having, this, that, these, those
there, here, i, we, me, us, my, our, you, your, 'd, ’d, 'm, ’m, 's, ’s, 'll, ’ll, 've, 're, am, do, does, please, pls
kindly, thanks, thank you, many thanks, thanks in advance, cheers, hi, hello, hey, dear, team, regards, best regards
good morning, good afternoon, ok, okay, so, also, too, as well, just, now, again, finally, actually, can, could, would
will, shall, should, must, may, let, lets, love, wanted, wants, needed, needs, wish, help, going, go, get, got, give~
given, make~, made, build~, built, create~, set, sets, setting~, set up, setup, use~, assume~, assuming, take~
consider~, suppose, imagine, put, place~, locate~, location~, position~, sit, sits, sitting, lie, lies, lying, drill~
perform, carry out, generate, prepare, construct, design, define~, specify, specified, apply, applied, choose, pick
change~, update~, modify, edit, instead, rerun, re run, redo, fix~, operate~, work~, control~, controlled, constant
steady, continuous, continuously, model, models, modelling, modeling, modelled, modeled, case, study, problem, scenario
example, test, experiment, deck, script, copy, project, exercise, task, request, job, system, pattern, configuration
layout, scheme, process, operation~, type, style, simple, basic, standard, classic, classical, typical, ordinary, plain
usual, conventional, textbook, quick, quickly, small, little, toy, generic, synthetic, idealised, idealized, conceptual
demo, new, default, defaults, nice, reasonable, sensible, suitable, appropriate, realistic, everything else
anything else, the rest, whatever, otherwise, rest as default, is fine, are fine, up to you, your choice, you like
you think, for me, for a class, for my class, about, approximately, approx, approx., roughly, around, circa, some
exactly, precisely, nominal, say, ~, ≈, equal, equals, equally, evenly, value, values, parameter~, property, properties
data, input~, unit, units, item, quantity, details, description, specification~, spec, summary, notes, note, follows
following, as follows, condition~, geometry, schedule, physics, numerics, petrophysics, pvt, general, overview
objective, goal, state, name, symbol, field units, oilfield units, metric units, si units, metric, si, ratio
coefficient, fraction, factor, curve, curves, function~, distribution, distributed, cartesian, regular, structured
rectangular, shaped, numerical, dynamic, absolute, mean, average, averaging, effective, whole, entire, full, complete
over, through, via, along, within, cover~, spanning, spans, extending, consist~, comprise~, contain~, made up, composed
represent~, respectively, filled, saturated, bearing, flow, flows, supercritical, deep saline, slightly compressible
compressible, isothermal, geological, geologic, permanent, onshore, offshore, correlated, spatially
spatially correlated, jutuldarcy, jutul, jutulgpt, julia, simulator, interested, curious, looking, look, investigate
explore, evaluate, assess, check, out, way, well test, mass, volume, amount, direction, deliver~, receive~, feed~, fed
drive, drives, driven, driving, pump, pumps, pumped, pumping, pinned, impose~, prescribe~, enforce~, treat~, expect~
worth, stand~, come~, appreciate~, possible, if possible, able, aim~, plan, planning, attempt, idea, think, believe
sure, really, very, fairly, quite, rather, simply, basically, first of all, first off, overall setup, key, main
relevant, known, listed, below are, here is, here's, student~, course, lecture, teaching, thesis, paper, colleague~
boss, supervisor, homework, assignment, tutorial, benchmark, reference case, base case, baseline, pilot, scoping
screening, sanity check, quick look, first pass, today, asap, for now, for simplicity, that's all, that is all, great
good, perfect, much appreciated, sorry, folks, nothing fancy, nothing special, plume, element, symmetry element
arrangement, arranged, laid out, piece, portion, body, space, plan view, map view, in plan, resolve~, described
characterised, characterized, defined by, feature~, featuring, namely, i.e., setup of, settings, assumptions, controls
fluid system, wise, fully, completely, entirely, any, anything, something, during, stack, how this works, how it works
all right, alright, right now, right away, yes, morning, afternoon, evening, greetings, sincerely, kind regards
best wishes, thx, ta, appreciated, grateful, glad, hope, hoping, wonder~, mind, might, wanna, ask~, require~
requirement~, instruction~, follow, according, based, basis, starting point, kick off, launch, execute, solve, solved
conduct, put together, whip up, spin up, throw together, knock up, mock up, provide~, supply, supplied, supplies, send
return, write, write up, present~, offer, enter~, fed in, flowed, operation, operating, operational, mode, strategy
programme, program, campaign, development, select~, chosen, decide, adopt~, employ~, utilise, utilize, specifying
stated, mentioned, above values, values below, straightforward, minimal, modest, easy, elementary, familiar, well known
canonical, traditional, regular old, vanilla, common, ideal, hypothetical, imaginary, illustrative, representative
simplified, made up numbers, rough, own, itself, themselves, such, thus, hence, therefore, however, though, anyway
besides, additionally, furthermore, moreover, in addition, also note, lastly, meanwhile, likewise, in other words
that is, in short, in particular, remaining parameters, other parameters, other values, other properties, other settings
all else, all other parameters, the details, leave, left to you, fill in, fill in the gaps, unspecified, as needed
as you see fit, as appropriate, good enough, enough, will do, fine by me, no preference, not sure, don't care
doesn't matter, does not matter, class, classroom, workshop, training, research, review, meeting, presentation, client
manager, company, asset, characteristics, attributes, information, info, figures below, numbers, entry, entries, title
topic, subject, computational, simulated domain, physical, spatial, geometric, areal pattern, orthogonal, box shaped
shoebox, shape, equal sized, equally sized, evenly spaced, straight, direct, directly, steadily, nonstop, the whole time
at all times, always, all the time, from day one, from the start, from the outset, worth of, elapsed, calendar, situated
found, resides, resting, hosts, hosted, host, exhibits, characterise~, possess~, carry, carries, amounts to
equal thickness, equally thick, equal size, e.g., for example, ca., stick, doing, yourself, myself, assumption
convenient, useful, fast, trivial, typically, available, desired, necessary, sufficient, examples, multiphase, onto
done, still, designed, pure, code, implement~, symmetric, demonstration, interest, interesting, real, ready, intended
purpose, purposes, because, since, involve~, concern~, regarding, talk~, said, call it, known as, so called, happy, keen
plausible, decent, safe, harmless, placeholder, guess, guesses, best guess, judgement, judgment, discretion, free to
feel free, go ahead, suggest~, recommend~, something like, sort of, kind of, kind, a bit, or so, more or less
give or take, ish, all told, in the usual way, as usual, as always, per usual, the usual, no frills, bare bones
barebones, starter, beginner, introductory, intro, sample case, smoke test, trial, trial run, play, playing, get started
getting started, get a feel, feel, sense, picture, thing, things, stuff, lot, a lot, very much, so much, ahead
around with, opposite the injector, opposite the producer, opposite to the injector, opposite to the producer
no need to ask, toward, u, ur, plz, ty, tia, fyi, btw, lemme, gimme, gonna, gotta, yo, hiya, howdy, hi all, hello all
dear all, hey all, hi everyone, best, yours, br, p.s., ps, no rush, no hurry, when you can, when you get a chance
when you have time, if you can, if you could, if that's ok, if you don't mind, let me know, number, site, lease
prospect, acreage, candidate, got it, suffice, plenty, indicate, propose, intend, envisage, prefer, reckon, estimated
measured at, logs, log data, well logs, lab data, core analysis, clean, turn out, comes in at, clocks in at, weigh
yield, sheet, list, what if, what happens if, what would happen if, what happens when, over the next, for the next
over the coming, avg, let me know if you, if you need anything, if anything is unclear, if anything is missing
if it helps, if that helps, back of the envelope, order of magnitude, proof of concept, rule of thumb, first look
first cut, quick and dirty, {, }, choked to, choked back to, was measured at, is estimated at, put at, looks like
look like, seem, appear, turns out, roughly speaking, on average, on the order of, in the region of, all the way
if you would, if you please, nothing more, nothing else, that's it, that is it, end of story, follow up, heads up
here goes, thinking, envision, configure, initiate, formulate, establish, assign, arrange, craft, devise, assemble
analyse, analyze, examine, quantify, mimic, emulate, depict, portray, sketch out, work out, figure out, crunch, fire up
fire off, queue, kick, characteristic, attribute, aspect, detail, fact, spec sheet, datasheet, consolidated
unconsolidated, clastic, siliciclastic, sedimentary, quartz, subsurface, deepwater, greenfield, modestly, moderately
reasonably, essentially, effectively, nominally, simply put, specifically, bonjour, hola, hej, hallo, merci, danke
gracias, mvh, faithfully, truly, cement plant, cement works, steel plant, power plant, power station, power station's
capture plant, captured, district heating, heat network, heating network, satellite, marginal, especially, particularly
haven't specified, haven't given, haven't mentioned, haven't listed, have not specified, have not given
have not mentioned, not specified, not given, not listed, not mentioned, didn't specify, did not specify
remaining inputs, other inputs, else, first year student, second year student, third year student, final year, should do
that should do, sound good, where needed, where necessary, if needed, if necessary, as required, as necessary, wherever
whichever, best estimate, quick one, simple one, easy one, this one, one more thing, one question, one request
same idea as, for the first time, abt, w/, appx, aprox, wd, pls run, was logged at, was measured, was found
was estimated at, were measured, logged, log derived, core derived, interpreted, reported as, quoted, agreed, planned
proposed, suggested, recommended, indicative, tentative, provisional, notional, arbitrary, dummy, sample numbers
round numbers, rounded, sensibly, routine, everyday, mainstream, simplest, simpler, tidy, neat, handy, cheap
light weight, lightweight, mini, miniature, prototype, template, mock, mockup, worked example, walkthrough, showcase
independent check, cross check, double check, sense check, second opinion, reality check, spot check, dry run, test run
onward, onwards, forward in time, into the future, in the future, future, outlook, projection, prediction, prognosis
respective, corresponding, associated, accompanying, aforementioned, given below, listed below, shown below, see below
are below, is below, details below, as below, as shown, as listed, as stated, as given, like so, like this, goes like
basics, essentials, facts, particulars, specifics, ingredients, recipe, brief is, remit, wish list, checklist, category
comment, remark, source data, field data, base data, key data, domain data, heading, accept, acceptable, adequate
okay with, happy with, go with, stick with, settle for, opt, rely, trust, welcome, offered, offers, boast, comes with
come with, made of, built from, formed, forms, constitute, occupy, occupies, occupying, encompass, enclose, housed
kindly note, note that, bear in mind, keep in mind, keep it simple, keep things simple, to keep it simple, remember
to be clear, to be precise, for reference, for context, for the record, for completeness, for starters, to start with
to begin with, as a start, for a start, as a first step, as a test, in this case, in general, generally, normally
usually, of course, obviously, clearly, indeed, certainly, definitely, ideally, preferably, merely, purely, totally
absolutely, pretty, nicely, properly, correctly, accordingly, similarly, specially, notably, which is, scope
attached below, re, fwd, step by step, numerically, simulated, bit, please do, anything missing, anything is missing
anything i left out, i mainly, we mainly, i mostly, am mainly, 'm mainly, thanks a million, thanks a bunch, thanks a ton
sir or madam, sir/madam, to whom it may concern, nothing complicated, nothing complex, nothing exotic, how it goes
starts on day one, starting on day one, on day one, from the beginning, warm regards, warm wishes, warmly, with regards
all the best, finds you well, find you well, doing well, lol, haha, pleased to, set this up, set it up, set that up
set one up, maybe, perhaps, probably, comparing simulators, comparing codes, reference solution, reference run, supports
is supported by, in house, worth it, worthwhile, benchmarking against, near the coast, on the coast
when you have a moment, you are well, all is well, continues, only need a rough, reference result
further to, inputs below, data below, parameters below, start fresh, from scratch
"""

PEOPLE = """
colleague boss supervisor manager management client customer partner student professor prof advisor adviser lecturer
teacher tutor instructor engineer geologist geoscientist researcher scientist analyst consultant intern postdoc friend
team group committee board investor regulator stakeholder audience everyone everybody someone somebody people newcomer
beginner undergraduate undergrad graduate trainee coworker director reviewer examiner author department university
"""

OCCASIONS = """
meeting study course class lecture thesis dissertation paper project proposal presentation talk slide poster exam
assignment homework coursework exercise workshop seminar conference review deadline demo tutorial lesson module chapter
article memo application bid tender budget pitch interview session assessment evaluation appraisal degree phd msc
audit briefing
"""

SITES = """
site lease field basin asset prospect licence license acreage area region pilot project reservoir formation sandstone
flood play trend block sand chalk carbonate limestone aquifer oil saline waterflood geothermal discovery
doublet
"""

OFFICE = """
mature hospital home building residential resident neighbourhood coast coastal debate
tomorrow yesterday tonight lunch holiday vacation trip semester upcoming urgent hurry rush hopefully unfortunately
honestly he she him her his im ive ourselves mine helpful busy stuck rusty unfamiliar confused excited wonderful
brilliant awesome excellent fantastic apology apologies apologise apologize bother excuse patience effort favour favor
assistance advice reply answer question query message email mail call chat phone conversation discussion discuss agree
promise remind mention explain teach taught learnt revise practise practice attend visit submit convince persuade
impress justify approve approval decision fund funding commercial business buy acquire acquisition licence license
permit opportunity portfolio feasibility viability viable promising preliminary concept conceptually draft sketch
outline illustration intuition insight understanding background context motivation reason ballpark indication impression
opinion software tool laptop computer spreadsheet workflow office school college institute faculty industry engineering
geology geoscience petroleum science master bachelor academic career town city village municipality municipal council
utility district greenhouse campus community national firm operator venture startup organisation organization fun
curiosity factory refinery emitter industrial needful gave sent told wrote written spoke spoken sir madam mate guys
buddy handout worksheet delay coffee desk inbox sanity book notebook obliged gratefully urgently briefly
"""

EVERYDAY = """
monday tuesday wednesday thursday friday week month year day next last soon later earlier early late ago recently
currently already yet moment term due was were been had did went gone came took taken met saw seen thought knew who whom
why ones even ever much many few several better important trouble notice support read join finish
hand forward back catch touch wait hear heard speak tell farm option potential experience point order magnitude screen
rank verify validate confirm installation machine version energy heating local joint role world matter deal sort part
everything nothing before power hour minute learn first second third same different independent dispute doubt
argue claim disagree challenge object worry nervous unsure uncertain certain confident sceptical skeptical
surprise realise realize recognise forget forgot forgotten recall lost lose began begun became become brought bought
chose felt meant paid ran sat shown stood understood won leave travel return meet bring inherit hire retire enrol
recruit train supervise mentor coach lead head manage organise organize publish post distribute collect gather compile
document record upload download load click paste folder link website page desktop server cluster account benefit
advantage merit feasible attractive profitable economic economical risky costly huge major minor slow hard
difficult tricky complex complicated clear unclear obvious strange odd wrong correct accurate reliable robust serious
formal informal official public private personal professional technical practical theoretical specific particular recent
previous prior former latter current old older newer young fresh existing half empty unable eager sad afraid lucky tired
polite friendly view belief plan intention dream duty chance choice alternative issue puzzle mystery difficulty mistake
error bug success outcome conclusion finding instance story rumour feedback suggestion recommendation tip hint method
approach technique procedure habit theory principle fundamentals knowledge skill expert expertise specialist novice
amateur user reader speaker guest visitor member staff crew person folk family house room hall library
airport region country county province government ministry authority agency bank owner buyer seller vendor supplier
contractor sponsor shareholder executive agenda date night noon midday quarter january february april june july august
september october november december once almost nearly hardly barely somewhat abroad somewhere anywhere either neither
most least than although
"""

RESULTS = """
results, result, recovery, recovery factor, oil recovery, water cut, watercut, breakthrough, water breakthrough
breakthrough time, break through, breaks through, thermal breakthrough, front, water front, saturation front
plume extent, plume migration, profile~, history, figure~, over time, against time, versus time, vs time
with time, as a function of time, evolution, evolve~, performance, sweep efficiency, mass balance, material balance
at the end, final, happens, arrive~, spread~, move~, recover~, oil in place, behaviour, behavior, response, when
develop~, fall, falls, drops, how quickly, rise~, grow~, happen, progress~, cool down, cools, ends up, reserves
how long, how fast
reach~, well curves, production curves, peak, decline~, trapped, dissolved, mobile, escape~, inventory
"""

BEYOND_SPEC = """
compositional, equation of state, eos, peng robinson, miscible, multicomponent, multi component, condensate
fracture, fractures, fractured, fracturing, dual porosity, dual permeability, dfn, tracer~, black oil, blackoil
three phase, 3 phase, dissolved gas, solution gas, live oil, bubble point, gas cap, gor, gas oil ratio, wag
water alternating gas, polymer~, multisegment, multi segment, deviated, slanted, multilateral, unstructured, pebi
steady state, voronoi, radial, mpi, gpu, diffusion, hydrogen, nitrogen, group control, voidage replacement, nine spot
9 spot
carter tracy, fetkovich, norne, spe, egg model, olympus, brugge, volve, sleipner, johansen
seven spot, 7 spot, staggered, net to gross, ntg, fault~, channel~, adjoint, eor, enhanced oil recovery, solvent
"""

IMPOSSIBLE = """
combustion, in situ combustion, insitu combustion, fire flood~, fireflood~, steam, steamflood~, sagd, geomechanics
geomechanical, subsidence, poroelastic, poroelasticity, seismicity, seismic, stress, hydraulic fracturing, fracking
geochemistry, geochemical, reactive, chemical reaction~, mineralisation, mineralization, precipitation, acidizing
acidising, acid, surfactant~, foam, alkaline, asp, microbial, hydrate~, asphaltene~, wax, sand production, low salinity
non darcy, forchheimer, adsorption, coalbed methane, electromagnetic, nanoparticle~, emulsion~, gas lift, pyrolysis
"""
