"""How an audit was asked for, so that a finding can say what to run next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from theorems.support.shell import command_line


def quoted(name: object) -> str:
    """As it was typed, which `repr` would not be."""
    return f"'{name}'"


def listed(names: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(quoted, names[:most])) + f" and {len(names) - most} more" * (
        len(names) > most
    )


@dataclass(frozen=True)
class Request:
    #: None where `audit` was called from Python.
    table: str | None = None
    target: str | None = None
    models: Sequence[str] = ()
    group: str | None = None
    time: str | None = None
    ignore: Sequence[str] = ()
    task: str | None = None
    encoding: str | None = None
    seed: int = 0
    #: The columns that held dates before they became numbers, and what was done to the data.
    dates: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)

    @property
    def options(self) -> dict[str, str | int | list[str] | None]:
        lists = {"model": list(self.models), "ignore": list(self.ignore)}
        return lists | {
            name: getattr(self, name) for name in ("group", "time", "task", "encoding", "seed")
        }

    def next_command(self, option: str, columns: Sequence[str], is_frame: bool) -> str:
        """The same audit, with these columns as its "group" or its "time", or to "ignore"."""
        if self.table is None:
            return _call(option, columns, is_frame)
        if option == "ignore":
            then = replace(self, ignore=[*self.ignore, *columns])
        else:
            name = columns[0] if columns else "COLUMN"
            then = replace(self, group=name) if option == "group" else replace(self, time=name)
        words = ["theorems", "audit", self.table, "--target", str(self.target)]
        for name, value in then.options.items():
            for each in value if isinstance(value, list) else filter(None, [value]):
                words += [f"--{name}", str(each)]
        return command_line(words)


def _call(option: str, columns: Sequence[str], is_frame: bool) -> str:
    keys = list(columns) if is_frame else [int(name.removeprefix("column ")) for name in columns]
    if option == "ignore":
        rest = f"X.drop(columns={keys})" if is_frame else f"np.delete(X, {keys}, axis=1)"
        return f"audit({rest}, y, models)"
    values = "..." if not keys else f"X[{keys[0]!r}]" if is_frame else f"X[:, {keys[0]}]"
    return f"audit(X, y, models, {'groups' if option == 'group' else option}={values})"
