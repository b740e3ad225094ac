def lab_tilted_bowl(alpha):
    return {"lowest at x": alpha / 2, "d(α)": 1 - (alpha - 2) ** 2 / 4}


def lab_rising_bound(alpha):
    gap = (alpha - 2) ** 2 / 4
    return {"d(α)": 1 - gap, "p* − d(α)": gap, "slope": 1 - alpha / 2}
