"""Is a table a grid, or a list of user, item, rating?

Ids that are read as ratings give a result that looks right and means nothing. So a table that may
be a list is never taken as a grid without asking.
"""

import re
from typing import NamedTuple

import numpy as np

from olviz.arrays import Ints
from olviz.streams.reading.options import ChoiceError, MatrixOptions, Remedy
from olviz.streams.reading.table import Column, Table, find, in_order_of_appearance
from olviz.streams.reading.wording import quoted, quoted_list


class Roles(NamedTuple):
    """The positions of a list's three columns."""

    user: int
    item: int
    rating: int


AS_GRID: Remedy = ("Read it as a grid", {"layout": "grid", "user": "", "item": "", "rating": ""})
_ID = r"[\W_]?(id|name)?"
HEADINGS = {
    "user": re.compile(rf"(user|customer|person|student|row){_ID}|uid|i", re.I),
    "item": re.compile(rf"(item|movie|film|book|product|song|col|column){_ID}|iid|isbn|j", re.I),
    "rating": re.compile(r"(.*[\W_])?(rating|score|value|stars|count|plays)", re.I),
}
_ANY_ID = re.compile(r"(?i:.+[\W_]id|id[\W_].+|(user|item|movie)id|[ui]id|isbn)|.*[a-z](Id|ID)")


def find_roles(table: Table, options: MatrixOptions) -> Roles | None:
    """A list's three columns, or None for a grid. Raises a ChoiceError if it could be either."""
    told = options.layout == "list" or bool(options.user or options.item or options.rating)
    if options.layout == "grid" or (len(table.columns) < 3 and not told):
        return None
    if len(table.columns) < 3:
        raise ChoiceError("A list needs three columns: user, item and rating.", [AS_GRID])
    # The roles that have no name go to the other columns in order, past an index and a time.
    known = _named_roles(table, options)
    indexed = _starts_with_index(table, told) and 0 not in known.values()
    free = [k for k in range(1 if indexed else 0, len(table.columns)) if k not in known.values()]
    free.sort(key=lambda k: k > 2 and _is_time(table.columns[k]))
    unknown = [role for role in Roles._fields if role not in known]
    roles = Roles(**known, **dict(zip(unknown, free, strict=False)))
    if told or not unknown:
        return roles

    user, item, rating = (table.columns[k] for k in roles)
    spare = [table.columns[k] for k in free[len(unknown) :]]
    only_choice = len(spare) <= 1 and all(_is_time(c) or c.words.any() for c in spare)
    has_ids = any(map(_ANY_ID.fullmatch, table.names[1:]))
    keyed = _could_be_ids(user) and _could_be_ids(item)
    recur = keyed and _recur_in_new_pairs(user, item)
    if (
        (has_ids and only_choice and unknown == ["rating"] and rating.numeric.any())
        or (recur and only_choice and not indexed)
        or (keyed and item.words.all() and len(table.columns) <= 4)
    ):
        return roles
    # A grid that is worth completing has gaps, and a list has hardly any.
    full = len(table.columns) <= 8 and np.mean([c.missing.mean() for c in table.columns]) < 0.05
    large = keyed and _far_above(user, rating) and _far_above(item, rating)
    if has_ids or (recur and known) or (full and (recur or large)):
        others = [roles._replace(**{unknown[-1]: k}) for k in free if k not in roles]
        raise _question(table, [roles, *others[:3]])
    return None


def _named_roles(table: Table, options: MatrixOptions) -> dict[str, int]:
    """The roles that the options give, and then those that the headings do."""
    names = {role: getattr(options, role) for role in Roles._fields}
    known = {role: find(name, table.names, option=role) for role, name in names.items() if name}
    if len(set(known.values())) < len(known):
        raise ChoiceError(
            "The user, the item and the rating must be three different columns.",
            [(f"Work out the {role}", {role: ""}) for role in known],
        )

    def headed(pattern: re.Pattern[str]) -> list[int]:
        found = (k for k, c in enumerate(table.columns) if c.named and pattern.fullmatch(c.name))
        return [k for k in found if k not in known.values()]

    for role, pattern in HEADINGS.items():
        if role not in known and (positions := headed(pattern)):
            known[role] = positions[0]
    keys, ids = [role for role in ("user", "item") if role not in known], headed(_ANY_ID)
    return known | dict(zip(keys, ids, strict=True)) if len(ids) == len(keys) else known


def _starts_with_index(table: Table, told: bool) -> bool:
    """Whether the first column only numbers the rows, as pandas and R write it."""
    first = table.columns[0]
    if len(table.columns) < 4 or not first.is_plain or first.count() < len(table):
        return False
    if table.has_header:
        return not first.named or first.name.lower() in ("id", "index", "unnamed: 0")
    values = first.numbers.values
    return not told and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_time(column: Column) -> bool:
    """Seconds since 1970 have been above 1e8 since 1973."""
    return column.is_plain and bool((column.numbers.values > 1e8).all())


def _could_be_ids(column: Column) -> bool:
    if column.is_plain:
        values = column.numbers.settled("point")
        return bool((values == np.floor(values)).all())
    return not (column.cells == "").any() and bool(column.words.any() or not column.missing.any())


def _recur_in_new_pairs(user: Column, item: Column) -> bool:
    """Whether users recur and items do, while a pair of them hardly ever does."""
    (users, rows), (items, columns) = ids_of(user), ids_of(item)
    pairs, count = len(np.unique(rows * len(items) + columns)), len(rows)
    return len(users) <= 0.75 * count and len(items) < count and pairs >= 0.9 * count


def _far_above(ids: Column, rating: Column) -> bool:
    """Whether a column's numbers reach over ten times the largest rating."""
    largest = rating.numbers.values[rating.numeric].max(initial=0)
    return ids.is_plain and bool(ids.numbers.values.max() > 10 * largest > 0)


def _question(table: Table, lists: list[Roles]) -> ChoiceError:
    choices: list[Remedy] = []
    for roles in lists:
        names = {role: table.names[k] for role, k in roles._asdict().items()}
        label = f"User, item, rating: {quoted_list(list(names.values()))}"
        choices.append((label, {"layout": "list", **names}))
    user, item, rating = (quoted(table.names[k]) for k in lists[0])
    return ChoiceError(
        f"This may be a list, with users in {user} and items in {item}, or a grid in which every "
        f"number is a rating. Say which (layout='list' or 'grid'), or name the list's columns "
        f"(user={user}, item={item}, rating={rating}).",
        [*choices, AS_GRID],
    )


def ids_of(column: Column) -> tuple[list[str], Ints]:
    """The distinct ids in order of appearance, and each row's place among them."""
    texts, codes = column.distinct
    ids = [re.sub(r"^(\d+)\.0+$", r"\1", t) if "." in t else t for t in texts.tolist()]  # 7.0 is 7
    return in_order_of_appearance(np.array(ids, object)[codes].tolist())
