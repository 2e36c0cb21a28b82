# A coreflood.
fluid.system: water_oil
grid: {dimensions: 1, length: 1 ft}
rock.permeability: 200 md
targets.pore_volumes_injected: 5
