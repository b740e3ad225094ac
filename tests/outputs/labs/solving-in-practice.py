def lab_penalty(exponent):
    rho = 10**exponent
    return {"ρ": rho, "s": 4 / (1 + 5 * rho), "2ρs": 8 * rho / (1 + 5 * rho)}
