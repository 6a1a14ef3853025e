"""The live picture, for the app and for notebooks: what a gesture does, and the frames that answer it."""
