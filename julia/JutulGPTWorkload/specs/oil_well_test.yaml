well_test: {flow_time: 1 hour, shut_in_time: 1 hour, step_growth: 1, wellbore_storage: 0.01 bbl/psi}
