def lab_rescale(c):
    return {"‖w‖": c * 5**0.5, "functional": 2 * c, "geometric": 2 / 5**0.5}
