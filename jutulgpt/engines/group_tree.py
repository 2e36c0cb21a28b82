"""The wells under a group of a built case."""

from jutulgpt.engines.case import Group


def wells_under(name: str, groups: list[Group]) -> list[str]:
    """Return the wells of a group and of all the groups below it."""
    own = [well for group in groups if group.name == name for well in group.wells]
    others = [group for group in groups if group.name != name]
    return own + [well for group in others if group.parent == name for well in wells_under(group.name, others)]
