"""Compiled loops: arrays in, arrays out. A kernel writes its result into arrays that its caller made.

Words used throughout:

coordinates
    What a metric measures, which for a norm is the features themselves. See ``distance``.
columns
    Coordinates stored feature by feature, so that a loop over points vectorises.
tile
    A square of a map's pixels. Outside maps, all queries form one tile.
lane
    One of many searches that run side by side: a query or a tile, with one class or with all of them.
"""
