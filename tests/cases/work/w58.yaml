# Crestal producers and flank injectors on a four-way dip closure.
grid: {size: "12000, 7000, 90 ft", structure: dome, top_depth: 7800 ft, relief: 300 ft}
rock: {porosity: 20%, permeability: 240 md}
initial: {contact_depth: 8020 ft, datum_depth: 8020 ft, pressure: 3650 psia}
producer: {count: 2, place: crest, phase: oil, rate: 2000 STB/D, bhp_limit: 1800 psia}
injector: {count: 2, rate: 2500 BWPD, down_flank: 0.85}
wells:
  INJ1: {place: north flank}
  INJ2: {place: south flank}
schedule.duration: 20 years
