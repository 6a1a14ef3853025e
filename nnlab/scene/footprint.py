"""Finds the memory that a value keeps alive."""

import gc
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from nnlab.scene.model import Edits, Handling, Recipe, Scene, View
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
        part: Any = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        kind = type(part)
        if isinstance(part, np.ndarray):
            if part.base is not None:
                waiting.append(part.base)
            elif part.nbytes >= LEAST_BLOCK:
                blocks[id(part)] = part.nbytes
        elif kind is bytes:
            if len(part) >= LEAST_BLOCK:
                blocks[id(part)] = len(part)
        elif kind is Scene:
            waiting.append(part.data.table)
        elif kind is Recipe:
            waiting.append(part.table)
        elif kind is FunctionType:
            waiting.append(part.__closure__)  # And not its module's variables.
        elif not isinstance(part, _LEADS_TO_THE_PROGRAM):
            waiting += [own for own in gc.get_referents(part) if type(own) not in _HOLDS_NOTHING_LARGE]
    return blocks
