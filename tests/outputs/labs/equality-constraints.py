def lab_tangency(x):
    return {"area": 25 - (x - 5) ** 2, "∇f · (1, −1)": 10 - 2 * x}


def lab_shadow_price(c):
    return {"best area": c**2 / 4, "λ": c / 2}
