well_test: {flow_time: 1 hour, shut_in_time: 1 hour, step_growth: 1}
fluid.gas.specific_gravity: 0.65
