import pytest

from brutus.text.language import is_foreign

FRENCH = "Le conseil a fermé le pont lundi. Les habitants ont pris le bac pour aller au marché. "
ENGLISH = "The council closed the bridge on Monday, and the residents took the ferry to market. "


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        FRENCH.upper(),
        FRENCH * 500,
        f"<div class='the story'><p>{FRENCH}</p></div>",
        f"Skip to the content\n{FRENCH * 4}",
        "Der Stadtrat hat die Brücke am Montag für den Verkehr gesperrt.",
        "El ayuntamiento cerró el puente el lunes por las lluvias.",
        "De gemeente heeft de brug maandag voor het verkeer gesloten.",
        "Kaupunki sulki sillan maanantaina tulvan vuoksi.",
        "Совет закрыл мост в понедельник.",
        "市议会周一关闭了这座桥。",
    ],
    ids=lambda text: text[:12],
)
def test_other_languages_are_foreign(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Rates rose",
        ENGLISH * 3 + FRENCH,
        "Juan de la Cruz beat Jan van der Meer in Rio de Janeiro.",
        "BANCO DE LA NACION BUYS STAKE IN TELEFONICA DEL PERU",
        "shr 1.35 dlrs vs 1.27 dlrs, div 39 cts, revs 52.6 mln vs 51.1 mln, avg shrs 10,234,000",
        "Xi Jinping (习近平) spoke in Beijing.",
        "Doctors gave remdesivir, tocilizumab and baricitinib to the patients.",
    ],
    ids=lambda text: text[:12],
)
def test_english_with_names_figures_or_quotations_is_not(text):
    assert not is_foreign(text)
