"""The app's pages. ``view`` serves every view that needs only a picture and its options."""
