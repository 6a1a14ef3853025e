"""One module for each view: its options, opening scene, parts and events. ``common`` holds what they share."""
