def lab_move_one_point(t):
    """The nearest point to (1, 1) on the segment from (3, 3) to (t, 1) gives the multipliers."""
    share = min(max((10 - 2 * t) / ((t - 3) ** 2 + 4), 0), 1)
    squared_distance = (2 + share * (t - 3)) ** 2 + (2 - 2 * share) ** 2
    total = 2 / squared_distance
    return {
        "α of row 0": total,
        "α of row 3": total * (1 - share),
        "α of row 5": total * share,
        "width": squared_distance**0.5,
    }
