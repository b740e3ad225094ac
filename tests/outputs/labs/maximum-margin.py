from math import cos, radians, sin


def lab_rotate_street(theta):
    c, s = cos(radians(theta)), sin(radians(theta))
    if theta < 0:  # from (1, 0) to (3, 3)
        width = 2 * c + 3 * s
    elif theta <= 90:  # from (1, 1) to (3, 3)
        width = 2 * c + 2 * s
    else:  # from (0, 1) to (5, 3)
        width = 5 * c + 2 * s
    return {"margin": width / 2, "width": width}
