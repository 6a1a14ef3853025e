from nnlab.app.pages import view

view.show("hyperspheres")
