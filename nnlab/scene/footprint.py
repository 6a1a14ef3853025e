"""Finds the memory that a value keeps alive."""

import gc
from types import CodeType, FrameType, FunctionType, ModuleType

import numpy as np

from nnlab.scene.model import Edits, Handling, Scene, View
from nnlab.scene.rule_spec import RuleSpec

Blocks = dict[int, int]  # The bytes of each block of memory, by the id of the object that owns it.

LEAST_BLOCK = 4096  # Bytes. Smaller ones are not worth a place in a list.
_HOLDS_NOTHING_LARGE = {str, int, float, bool, type(None), RuleSpec, Edits, Handling, View}  # Skipped to save time.
_LEADS_TO_THE_PROGRAM = (type, ModuleType, CodeType, FrameType, BaseException)


def large_blocks(value: object) -> Blocks:
    """Of the arrays and bytes that it refers to, by however long a way. A view of an array keeps all of it alive."""
    blocks: Blocks = {}
    seen = set()
    waiting = [value]
    while waiting:
        part = waiting.pop()
        if type(part) in _HOLDS_NOTHING_LARGE or id(part) in seen or isinstance(part, _LEADS_TO_THE_PROGRAM):
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray) and part.base is not None:
            waiting.append(part.base)
        elif isinstance(part, np.ndarray | bytes):
            size = len(part) if isinstance(part, bytes) else part.nbytes
            if size >= LEAST_BLOCK:
                blocks[id(part)] = size
        elif type(part) is Scene:
            waiting.append(part.data.table)
        elif isinstance(part, FunctionType):
            waiting.append(part.__closure__)  # And not its module's variables.
        else:
            waiting += gc.get_referents(part)
    return blocks
