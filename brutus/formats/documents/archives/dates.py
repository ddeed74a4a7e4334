"""The dates that archives print, as ISO 8601."""

import re

from brutus.text.dates import MONTH_NAMES, MONTHS, article_date

# A database prints dates in the language of its user's interface, whatever the article's.
_FOREIGN_NAMES = (
    "janvier januar jänner enero gennaio januari janeiro",
    "février februar febrero febbraio februari fevereiro",
    "mars märz marzo maart março",
    "avril abril aprile",
    "mai mayo maggio mei maio",
    "juin juni junio giugno junho",
    "juillet juli julio luglio julho",
    "août agosto augustus",
    "septembre septiembre settembre setembro",
    "octobre oktober octubre ottobre outubro",
    "novembre noviembre novembro",
    "décembre dezember diciembre dicembre dezembro",
)
_IN_ENGLISH = {"de": "", "er": ""} | {  # as in "4 de marzo" and "1er mars"
    name: english
    for english, names in zip(MONTH_NAMES, _FOREIGN_NAMES, strict=True)
    for name in names.split()
}
_WORD = re.compile(r"[^\W\d]+")
_END_OF_RANGE = re.compile(r"(?<=[a-z.] \d)(\d?) ?[-/] ?(?:[a-z]+\.? )?\d\d?\b")  # "Mar 4-Mar 10"
_SECOND_DATE = re.compile(r"(?<= \d{4})(?: [-–] |[-–](?=[a-z])).*")  # "Mar 4, 2021 - Mar 10, 2021"
_MONTH_OR_YEAR = re.compile(
    rf"(?:({'|'.join(MONTHS)})\.?(?: ?[-/] ?[a-z]+\.?)?,? +"
    r"|(?:spring|summer|autumn|fall|winter),? )?([12]\d{3})(?:$|,)"
)


def iso_date(text: str | None) -> str | None:
    """The day in `text`, or its month or year if it says no more. A range gives its start."""
    written = " ".join((text or "")[:100].lower().split())
    written = _WORD.sub(lambda word: _IN_ENGLISH.get(word[0], word[0]), written)
    written = _SECOND_DATE.sub("", written)
    if day := article_date(_END_OF_RANGE.sub(r"\1", written)):
        return day.isoformat()
    if found := _MONTH_OR_YEAR.match(written):
        return f"{found[2]}-{MONTHS[found[1]]:02}" if found[1] else found[2]
    return None
