from nnlab.app.pages import lessons

lessons.show()
