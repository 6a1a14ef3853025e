"""Draws a plot in three dimensions, from the angle at which the screen first shows it."""

import numpy as np
from matplotlib import rc_context
from matplotlib.colors import to_rgba
from matplotlib.figure import SubFigure
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from nnlab.render import theme
from nnlab.render.layers import Lines, Markers, Mesh
from nnlab.render.matplotlib.layers import POINTS, TYPE_SIZE
from nnlab.render.parts import Solid


def _surfaces(meshes: list[Mesh], mode: str) -> Poly3DCollection:
    """All in one, so that Matplotlib sorts their triangles together by depth."""
    corners = np.concatenate([mesh.vertices[mesh.triangles] for mesh in meshes])
    colors = [to_rgba(theme.tint_of(mesh.color, mesh.tint, mode), mesh.opacity) for mesh in meshes]
    faces = np.repeat(colors, [len(mesh.triangles) for mesh in meshes], axis=0)
    # As vectors, thousands of triangles would make a file of megabytes.
    return Poly3DCollection(corners, facecolors=faces, shade=True, linewidths=0, antialiased=False, rasterized=True)


def draw_solid(place: SubFigure, solid: Solid, mode: str) -> None:
    with rc_context({"grid.color": theme.color_of("grid", mode), "axes.edgecolor": theme.color_of("muted", mode)}):
        axes = place.add_subplot(projection="3d", computed_zorder=False, facecolor="none")
    eye_x, eye_y, eye_z = theme.EYE
    axes.view_init(np.degrees(np.arctan2(eye_z, np.hypot(eye_x, eye_y))), np.degrees(np.arctan2(eye_y, eye_x)))
    axes.set_box_aspect(solid.box, zoom=0.84)  # The layout engine leaves no room for the names of these axes.
    axes.set(xlim=(solid.x.low, solid.x.high), ylim=(solid.y.low, solid.y.high), zlim=(solid.z.low, solid.z.high))
    axes.tick_params(colors=theme.color_of("muted", mode), labelsize=12 * TYPE_SIZE, pad=0)
    for target, axis in ((axes.xaxis, solid.x), (axes.yaxis, solid.y), (axes.zaxis, solid.z)):
        target.set_label_text(axis.name, size=14 * TYPE_SIZE, color=theme.color_of("ink", mode))
        target.set_major_locator(MaxNLocator(4))
        target.labelpad = -2
        target.set_pane_color((0, 0, 0, 0))

    if meshes := [layer for layer in solid.layers if isinstance(layer, Mesh)]:
        axes.add_collection3d(_surfaces(meshes, mode), autolim=False)
    for layer in solid.layers:
        if isinstance(layer, Lines):
            color = to_rgba(theme.color_of(layer.color, mode), layer.opacity)
            axes.plot(*layer.xy.T, color=color, linewidth=layer.width * POINTS)
        elif isinstance(layer, Markers):
            for number in np.unique(layer.classes).tolist():
                axes.scatter(
                    *layer.xy[layer.classes == number].T,
                    marker=theme.SHAPES[theme.class_shape(number)],
                    s=(2 * layer.size * POINTS) ** 2,
                    color=theme.color_of(number, mode),
                    edgecolors=theme.color_of("ink", mode),
                    linewidths=0.4,
                    zorder=3,
                )
