from nnlab.app.pages import data

data.show()
