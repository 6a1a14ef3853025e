"""The parts, options and events that several views use."""
