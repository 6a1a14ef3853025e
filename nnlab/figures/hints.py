"""What a click on the map does with each tool."""

TOOL_HINTS = {
    "query": "Click anywhere on the map to see why the rule decides as it does.",
    "add": "Click to add a point of the class chosen in the legend.",
    "brush": "Drag to paint points of the class chosen in the legend.",
    "relabel": "Click or sweep over points to give them the class chosen in the legend.",
    "erase": "Click or sweep over points to delete them.",
}
