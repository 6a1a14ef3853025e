"""Which of a picture's parts go into an export."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from nnlab.errors import InputError
from nnlab.render.parts import Part, Picture

FRAMING = ("legend", "caption")
ONLY_ON_STAGE = "invitation"


class PartNames(NamedTuple):
    """What can be ticked, besides the legend and the caption."""

    main: tuple[str, ...] = ()
    aside: tuple[str, ...] = ()
    needs_aside: bool = False

    @property
    def offered(self) -> tuple[str, ...]:
        return (*self.main, *self.aside, *FRAMING)

    def usual(self, has_aside: bool) -> tuple[str, ...]:
        return self.offered if has_aside or self.needs_aside else (*self.main, *FRAMING)


def group_of(part: Part) -> str:
    """Parts that differ only in a number at the end go together."""
    return part.name.rstrip(" 0123456789")


def _names(parts: Sequence[Part]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(group_of(part) for part in parts if part.name != ONLY_ON_STAGE))


def part_names(picture: Picture) -> PartNames:
    return PartNames(_names(picture.main), _names(picture.aside), picture.needs_aside)


def check_parts(picture: Picture, names: Collection[str]) -> None:
    offered = part_names(picture).offered
    if unknown := [name for name in names if name not in offered]:
        raise InputError(f"This picture has no part {unknown[0]!r}. It has: {', '.join(offered)}.")
    if set(names) <= set(FRAMING):
        raise InputError(f"Choose at least one of the parts {', '.join(offered[: -len(FRAMING)])}.")


def with_only(picture: Picture, names: Collection[str]) -> Picture:
    main, aside = ([part for part in parts if group_of(part) in names] for parts in (picture.main, picture.aside))
    return replace(
        picture,
        main=main or aside,
        aside=aside if main else (),
        legend=picture.legend if "legend" in names else (),
        caption=picture.caption if "caption" in names else "",
    )
