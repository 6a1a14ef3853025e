from nnlab.app.pages import view

view.show("side_by_side")
