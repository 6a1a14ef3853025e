from nnlab.app.pages import view

view.show("hypothesis_tests")
