from nnlab.app.pages import experiments

experiments.show()
