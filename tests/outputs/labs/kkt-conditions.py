def lab_moving_wall(c):
    return {"μ": 2 * max(c, 0) / 5, "g": min(c, 0), "μg": 0, "least f": max(c, 0) ** 2 / 5}
