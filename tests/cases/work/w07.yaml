grid.size: 3000 x 3000 x 50 ft
rock: {permeability: 150 md, porosity: 20 %}
initial.pressure: 3000 psi
wells:
  I1: {kind: injector, place: southwest, rate: 1200 bwpd}
  P1: {kind: producer, place: centre, rate: 600 bfpd}
  P2: {kind: producer, place: northeast, bhp: 2400 psi}
events:
  - {at: 4 yrs, well: P1, action: convert, rate: 1000 bwpd}
  - {at: 4 yrs, well: I1, action: shut}
schedule.duration: 12 yrs
