"""Made-up ICU stays, for testing a rule without a patient.

Real records may not be shown, and seldom sit exactly on the edge of a rule. A sketch has a few
lines, with times in hours since ICU admission. It is written to disk as MIMIC-IV, CLIF or eICU
tables, and read back by the same code as a hospital's.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ventbook.hospital.items import DRUGS, Item, load_items
from ventbook.hospital.layout_clif import CLIF
from ventbook.hospital.layout_eicu import EICU
from ventbook.hospital.layout_mimic import MIMIC
from ventbook.hospital.layouts import Layout

_VOLUME, _SUPPORT = 450, "Pressure Support/CPAP"


@dataclass(frozen=True)
class Entry:
    """One charted value."""

    variable: str
    hour: float
    value: float | str
    unit: str = ""
    code: str | None = None  # by default the variable's first item
    reported: float | None = None  # when a lab's result came, by default at once
    until: float | None = None  # when an infusion ended
    specimen: str = "ART."


@dataclass
class Sketch:
    """A made-up ICU stay, the only one of its patient."""

    age: int = 45
    hours: float = 240
    died: float | None = None  # the hour of death
    diagnoses: Sequence[tuple[int, str]] = ()  # ICD version and code
    admitted: datetime = datetime(2024, 1, 1)
    entries: list[Entry] = field(default_factory=list)

    def chart(self, variable: str, hour: float, value: float | str, **details: Any) -> Self:
        """Add one value. The details are those of `Entry`."""
        self.entries.append(Entry(variable, hour, value, **details))
        return self

    def ventilate(self, start: float, end: float, plateau: float | None = 17) -> Self:
        """Chart volume control every 4 hours from `start`, and pressure support at `end`."""
        hour = start
        while hour < end:
            self.chart("mode", hour, "SIMV").chart("tidal_volume", hour, _VOLUME)
            self.chart("peep_set", hour, 5)
            if plateau is not None:
                self.chart("plateau", hour, plateau)
            hour += 4
        return self.chart("heart_rate", start, 80).chart("mode", end, _SUPPORT)

    def clock(self, hour: float | None) -> datetime | None:
        """The time at so many hours after admission."""
        return None if hour is None else self.admitted + timedelta(seconds=round(hour * 3600))


#| code-fold: true
_Rows = Iterator[tuple[str, Sequence[object]]]  # a table, and cells in the layout's order


def _place(item: Item, layout: str) -> tuple[str, dict[str, str]]:
    return next(iter(item.places(layout).items()), ("", {}))


def _as_mimic(n: int, stay: Sketch, items: dict[str, Item]) -> _Rows:
    start, end, death = stay.clock(0), stay.clock(stay.hours), stay.clock(stay.died)
    in_hospital = stay.died is not None and stay.died <= stay.hours
    yield "icustays", (n, n, n, start, end)
    yield "patients", (n, "F", stay.age, stay.admitted.year, death and death.date())
    yield "admissions", (n, n, start, end, death if in_hospital else None)
    for version, code in stay.diagnoses:
        yield "diagnoses_icd", (n, code, version)
    for serial, entry in enumerate(stay.entries):
        table, codes = _place(items[entry.variable], "mimic")
        code, time = entry.code or next(iter(codes)).replace("*", "1"), stay.clock(entry.hour)
        number = None if isinstance(entry.value, str) else entry.value
        if table == "chartevents":
            yield table, (n, time, code, entry.value, number, entry.unit)
        elif table == "labevents":
            drawn = (n, serial, time, stay.clock(entry.reported) or time)
            yield table, (*drawn, code, "___", number, entry.unit)
            if items[entry.variable].specimen:
                yield table, (*drawn, 52033, entry.specimen, None, None)
        elif table == "inputevents":
            given = (
                (1, "mg", number, entry.unit)
                if entry.variable in DRUGS
                else (number, entry.unit, None, None)
            )
            yield table, (n, time, stay.clock(entry.until) or time, code, *given, serial)
        else:
            yield table, (n, time, code, number, entry.unit)


def _as_clif(n: int, stay: Sketch, items: dict[str, Item]) -> _Rows:
    expired = stay.died is not None and stay.died <= stay.hours
    yield "adt", (n, stay.clock(0), stay.clock(stay.hours), "icu")
    yield "patient", (n, "Female", stay.clock(stay.died))
    yield (
        "hospitalization",
        (n, n, stay.clock(stay.hours), stay.age, "Expired" if expired else "Home"),
    )
    for version, code in stay.diagnoses:
        yield "hospital_diagnosis", (n, code, f"ICD{version}CM")
    for entry in stay.entries:
        table, codes = _place(items[entry.variable], "clif")
        code, time = next(iter(codes), ""), stay.clock(entry.hour)
        if table == "respiratory_support":
            cells = (entry.value if name == code else None for name in _header(CLIF, table)[2:])
            yield table, (n, time, *cells)
        elif table == "labs":
            code = code if entry.specimen == "ART." else code.replace("arterial", "venous")
            yield (
                table,
                (n, time, stay.clock(entry.reported) or time, code, entry.value, entry.unit),
            )
        elif table == "medication_admin_continuous":
            yield table, (n, time, code, entry.value, entry.unit)
            if entry.until is not None:
                yield table, (n, stay.clock(entry.until), code, 0, entry.unit)
        elif table:
            yield table, (n, time, code, entry.value)


def _as_eicu(n: int, stay: Sketch, items: dict[str, Item]) -> _Rows:
    last = round(60 * min(stay.hours, stay.hours if stay.died is None else stay.died))
    status = "Expired" if stay.died is not None and stay.died <= stay.hours else "Alive"
    build = {e.variable: e.value for e in stay.entries if e.variable in ("height", "weight")}
    person = (n, f"p{n}", "Female", stay.age, 1, round(60 * stay.hours), last, status)
    yield "patient", (*person, build.get("height"), build.get("weight"))
    for entry in stay.entries:
        table, codes = _place(items[entry.variable], "eicu")
        code, minute = next(iter(codes), ""), round(60 * entry.hour)
        if entry.value == _SUPPORT:  # eICU has no modes, so its event ends with a last volume
            yield "respiratoryCharting", (n, minute, "Tidal Volume (set)", _VOLUME)
        elif table == "respiratoryCharting":
            yield table, (n, minute, code, entry.value)
        elif table == "lab" and entry.specimen == "ART.":
            reported = None if entry.reported is None else round(60 * entry.reported)
            yield table, (n, minute, code, entry.value, reported, entry.unit)
        elif table == "nurseCharting":
            yield table, (n, minute, *code.split("/"), entry.value)
        elif table.startswith("vital"):
            cells = (entry.value if name == code else None for name in _header(EICU, table)[2:])
            yield table, (n, minute, *cells)


_WRITERS = {"mimic": _as_mimic, "clif": _as_clif, "eicu": _as_eicu}
_OPTIONAL = {
    "clif_respiratory_support": "plateau_pressure_obs peep_obs fio2_set resp_rate_set",
    "patient": "admissionheight admissionweight",
    "lab": "labresultrevisedoffset labmeasurenamesystem",
    "vitalPeriodic": "temperature sao2 respiration",
    "vitalAperiodic": "noninvasivediastolic noninvasivemean",
}


def _header(layout: Layout, table: str) -> list[str]:
    return [*layout.columns(table), *_OPTIONAL.get(layout.prefix + table, "").split()]


@contextmanager
def written(stays: Sequence[Sketch], layout: Layout = MIMIC) -> Iterator[Path]:
    """A temporary folder of CSV tables that hold these stays, numbered from 0."""
    items, rows = load_items(), defaultdict(list)
    for number, stay in enumerate(stays):
        for table, cells in _WRITERS[layout.key](number, stay, items):
            rows[table].append(cells)
    with tempfile.TemporaryDirectory() as folder:
        for table in layout.tables:
            frame = pd.DataFrame(rows[table], columns=_header(layout, table), dtype=object)
            frame.to_csv(Path(folder, f"{layout.prefix}{table}.csv"), index=False)
        yield Path(folder)


def noticed(table: pd.DataFrame, code: str, /, **numbers: object) -> int:
    """How many of a cohort's issues have this code and these numbers."""
    issues = table.attrs["cohort"]["issues"]
    return sum(i["code"] == code and numbers.items() <= i["numbers"].items() for i in issues)
