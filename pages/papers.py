from nnlab.app.pages import papers

papers.show()
