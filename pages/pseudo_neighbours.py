from nnlab.app.pages import view

view.show("pseudo_neighbours")
