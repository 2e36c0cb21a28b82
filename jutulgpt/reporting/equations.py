"""The governing equations of a run's physics, in terms that hold for any simulator."""

from jutulgpt.ledger.entries import Entry, by_key

Equation = tuple[str, str]
"""What it says, and the formula."""

_ONE_PHASE = [
    ("Mass is conserved, with Darcy's law for the flux u", "∂(φ ρ)/∂t + ∇·(ρ u) = q\nu = −(K/μ) (∇p − ρ g ∇z)"),
]
_DARCY = [
    ("Each phase α follows Darcy's law", "u_α = −(k_rα(S)/μ_α) K (∇p_α − ρ_α g ∇z)"),
    (
        "The phases fill the pores, and their pressures differ by the capillary pressure, which may be zero",
        "Σ_α S_α = 1\np_nonwetting − p_wetting = p_c(S)",
    ),
]
_IMMISCIBLE = ("The mass of each phase α is conserved", "∂(φ ρ_α S_α)/∂t + ∇·(ρ_α u_α) = q_α")
_BLACK_OIL = (
    "The surface volume of each component is conserved. b is the inverse formation volume factor, R_s the gas "
    "dissolved in oil and R_v the oil vaporised in gas; a term is zero where the model lacks that phase or transfer",
    "∂(φ b_w S_w)/∂t + ∇·(b_w u_w) = q_w\n"
    "∂(φ (b_o S_o + R_v b_g S_g))/∂t + ∇·(b_o u_o + R_v b_g u_g) = q_o\n"
    "∂(φ (b_g S_g + R_s b_o S_o))/∂t + ∇·(b_g u_g + R_s b_o u_o) = q_g",
)
_COMPONENTS = (
    "The mass of each component c is conserved, where X_cα is its mass fraction in phase α",
    "∂(φ Σ_α ρ_α S_α X_cα)/∂t + ∇·(Σ_α ρ_α X_cα u_α) = q_c",
)
_K_VALUES = ("The mole fractions of CO2 and water in gas (y) and brine (x) are in equilibrium", "y_c = K_c(p, T) x_c")
_EQUILIBRIUM = ("Liquid and vapour are in equilibrium, so each component's fugacities agree", "f_c,liquid = f_c,vapour")
_ONE_GAS = (
    "Water is a phase of its own, and all other components form one gas with the mole fractions y",
    "ρ_g = ρ_g(p, T, y)\nμ_g = μ_g(p, T, y)",
)
_TRACERS = ("A tracer with the mass fraction C moves with its phase α", "∂(φ ρ_α S_α C)/∂t + ∇·(ρ_α C u_α) = C q_α")
_ENERGY = (
    "Energy is conserved, with internal energy e, enthalpy h, the rock's density ρ_r and heat capacity c_r, and the "
    "bulk conductivity Λ",
    "∂(φ Σ_α ρ_α S_α e_α + (1 − φ) ρ_r c_r T)/∂t + ∇·(Σ_α ρ_α h_α u_α − Λ ∇T) = q_heat",
)
_WELLS = (
    "A perforation with the well index WI (Peaceman's, unless it is given) and the mobility λ lets in",
    "q = WI λ (p_well − p_cell)",
)
_SPEC_LAWS = {
    "fluid.water.compressibility fluid.oil.compressibility fluid.gas.compressibility": (
        "A phase with no table has a constant viscosity and compressibility c",
        "ρ(p) = ρ_ref exp(c (p − p_ref))",
    ),
    "rock.compressibility": ("The pores have the compressibility c_φ", "φ(p) ≈ φ_ref exp(c_φ (p − p_ref))"),
    "curves.water.exponent": (
        "A Corey curve has the end point k_α, the residual saturation S_rα and the exponent n_α",
        "k_rα = k_α ((S_α − S_rα)/(1 − Σ_β S_rβ))^n_α",
    ),
    "curves.entry_pressure": (
        "The Brooks-Corey capillary pressure has the entry pressure p_e and the pore-size index m",
        "p_c = p_e ((S_w − S_rw)/(1 − S_rw))^(−1/m)",
    ),
}
SYMBOLS = (
    "Here φ is porosity, K permeability, p pressure, S saturation, ρ density, μ viscosity, k_r relative permeability, "
    "g gravity, z depth and q a source. The equations are solved by finite volumes."
)


def equations(physics: str, thermal: bool, ledger: list[Entry], from_spec: bool) -> list[Equation]:
    """Return the equations, or none for unknown physics. The laws of fluid and rock are known only for a spec."""
    entries = by_key(ledger)
    immiscible = [_IMMISCIBLE, *_DARCY]
    dissolves = "fluid.dissolution" not in entries or entries["fluid.dissolution"].value is not False
    flow = {
        **dict.fromkeys(("single_phase", "geothermal"), _ONE_PHASE),
        **dict.fromkeys(("immiscible", "water_oil", "water_gas"), immiscible),
        "black_oil": [_BLACK_OIL, *_DARCY],
        "compositional": [_COMPONENTS, _ONE_GAS if from_spec else _EQUILIBRIUM, *_DARCY],
        "co2_brine": [_COMPONENTS, _K_VALUES, *_DARCY] if dissolves else immiscible,
    }.get(physics)
    if flow is None:
        return []
    found = list(flow)
    if thermal or physics == "geothermal":
        found.append(_ENERGY)
    if from_spec:
        found += [
            law for keys, law in _SPEC_LAWS.items() if any(k in entries and entries[k].value for k in keys.split())
        ]
    if from_spec and any(key.startswith("tracers.") for key in entries):
        found.append(_TRACERS)
    if any(key.startswith("wells.") for key in entries):
        found.append(_WELLS)
    return found
