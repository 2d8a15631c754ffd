"""Whether 1.234 is about one or about a thousand: the column decides, then the file."""

from ...messages import InputError, quoted
from .findings import Finding, Findings
from .numbers import Numbers

_NAMES = {".": "point", ",": "comma"}
_REMEDY = "If that is wrong, choose the decimal mark."
_MIXED = Finding("Decimal points and decimal commas are mixed, and each was read as one", True)


def choose_marks(
    columns: dict[str, Numbers], chosen: str | None, separator: str | None, findings: Findings
) -> tuple[dict[str, str], str]:
    """The decimal mark of each column, and of the file."""
    proven = [numbers.mark for numbers in columns.values() if numbers.mark]
    doubtful = {name: numbers.doubtful for name, numbers in columns.items() if numbers.doubtful}
    if chosen and proven and chosen not in proven and not doubtful:
        name = next(name for name, numbers in columns.items() if numbers.mark)
        raise InputError(
            f"The numbers in {quoted(name)} have a decimal {_NAMES[proven[0]]}, and none in this "
            f"file has a decimal {_NAMES[chosen]}. Choose the other decimal mark."
        )
    usual = "," if separator == ";" else "."
    file_mark = chosen or max(".,", key=lambda mark: (proven.count(mark), mark == usual))
    marks = {}
    for name, numbers in columns.items():
        mark = marks[name] = numbers.mark or file_mark
        if len(numbers.marks) > 1:
            findings.add(_MIXED, name)
        elif chosen and mark != chosen:
            what = f"These numbers can only have a decimal {_NAMES[mark]}, and were read so"
            findings.add(Finding(what), name)
        elif name in doubtful and not numbers.mark and not chosen:
            written = "." if "." in doubtful[name] else ","
            if not proven and written == ".":
                mark = marks[name] = "."
            is_decimal = written == mark
            if is_decimal and set(proven) == {mark}:
                continue
            is_sure = mark == "." and (set(proven) == {"."} or (is_decimal and separator != ";"))
            role = "decimal" if is_decimal else "thousands"
            what = f"A {_NAMES[written]} before three digits was read as a {role} mark"
            findings.add(Finding(what, not is_sure, _REMEDY), name, quoted(doubtful[name]))
    if not proven and not chosen:
        file_mark = next((marks[name] for name in doubtful), ".")
    return marks, file_mark
