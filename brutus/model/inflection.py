"""The stems that an inflected or derived English word might have."""

import re

# Each entry is a lemma and its irregular forms. A prefix, as in "withdrew", is looked past.
_VERBS = """
arise arose arisen; awake awoke awoken; be am are is was were been 'm 're 's ai
bear bore born borne; beat beaten; begin began begun; bend bent; bind bound; bite bit bitten
bleed bled; blow blew blown; break broke broken; breed bred; bring brought; build built; burn burnt
buy bought; catch caught; choose chose chosen; cling clung; come came; creep crept; deal dealt
dig dug; dive dove; do does did done; draw drew drawn; dream dreamt; drink drank drunk
drive drove driven; dwell dwelt; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought
find found; flee fled; fling flung; fly flew flown; forbid forbade forbidden
forsake forsook forsaken; freeze froze frozen; get got gotten; give gave given
go went gone goes gon; grind ground; grow grew grown; hang hung; have has had 've 'd; hear heard
hew hewn; hide hid hidden; hold held; keep kept; kneel knelt; know knew known; lay laid; lead led
leap leapt; learn learnt; leave left; lend lent; lie lay lain; light lit; lose lost; make made
mean meant; meet met; pay paid; plead pled; prove proven; ride rode ridden; ring rang rung
rise rose risen; run ran; say said; see saw seen; seek sought; sell sold; send sent; sew sewn
shake shook shaken; shine shone; shoot shot; show shown; shrink shrank shrunk; sing sang sung
sink sank sunk sunken; sit sat; slay slew slain; sleep slept; slide slid; sling slung; sneak snuck
sow sown; speak spoke spoken; speed sped; spell spelt; spend spent; spill spilt; spin spun
spit spat; spring sprang sprung; stand stood; steal stole stolen; stick stuck; sting stung
stink stank stunk; strew strewn; stride strode; strike struck stricken; string strung
strive strove striven; swear swore sworn; sweep swept; swell swollen; swim swam swum; swing swung
take took taken; teach taught; tear tore torn; tell told; think thought; throw threw thrown
tread trod trodden; wake woke woken; wear wore worn; weave wove woven; weep wept; win won
wind wound; wring wrung; write wrote written
"""
_NOUNS = """
analysis analyses; basis bases; bonus bonuses; bus buses; calf calves; campus campuses
child children; cookie cookies; crisis crises; criterion criteria; foe foes; foot feet; gas gases
goose geese; half halves; headache headaches; headquarters headquarters; hypothesis hypotheses
knife knives; leaf leaves; life lives; loaf loaves; means means; mouse mice; movie movies; news news
phenomenon phenomena; politics politics; series series; shelf shelves; shoe shoes; species species
thief thieves; toe toes; tooth teeth; use uses; virus viruses; wife wives; woe woes; wolf wolves
"""
_OTHERS = """
a an; bad worse worst; can ca; good better best; not n't nt; shall sha; that those
this these; will wo 'll; would 'd
"""
_PREFIXES = re.compile(r"(?:over|under|with|out|fore|for|mis|par|up|un|re|be|co-|re-)(?=...)")


def _lemmas_by_form(table: str) -> dict[str, str]:
    entries = (entry.split() for entry in re.split(r"[;\n]", table.strip()))
    return {form: lemma for lemma, *forms in entries for form in forms}


IRREGULAR_VERBS, IRREGULAR_NOUNS, IRREGULAR_OTHERS = map(_lemmas_by_form, (_VERBS, _NOUNS, _OTHERS))
PRONOUNS = _lemmas_by_form("I i me; he him; she her; they them; we us 's")

# A stem that ends so has lost an "e": rais(e), mov(e), creat(e), ignit(e), settl(e).
_SILENT_E = re.compile(r"([cuvz]|[^s]s|[^n]g|[^aeiourl]l|[^aeiou][aiu][bdkmnrt]|[^aeiou]o[dkmpt])$")


def verb_stems(word: str) -> list[str]:
    """The lemmas that an inflected verb in lower case might have, likeliest first."""
    if word in IRREGULAR_VERBS:
        return [IRREGULAR_VERBS[word]]
    stems = []
    if match := re.fullmatch(r"(..+)ie[sd]", word):
        stems = [match[1] + "y", match[1] + "ie"]
    elif match := re.fullmatch(r"(.)ying", word):
        stems = [match[1] + "ie"]
    elif match := re.fullmatch(r"(.*[aeiouy].*|.ie?)(?:ed|ing)", word):
        stem = match[1]
        stems = [stem + "e", stem] if _SILENT_E.search(stem) else [stem, stem + "e"]
        if re.search(r"([^aeiou])\1$|ck$", stem):
            stems.insert(2 if re.search("(ll|ss|ff|zz|ck|^.dd)$", stem) else 0, stem[:-1])
    elif re.search("[^s]s$", word):
        stems = [singular(word), word[:-1]]
    if (prefix := _PREFIXES.match(word)) and (base := IRREGULAR_VERBS.get(word[prefix.end() :])):
        stems.append(prefix[0] + base)
    return stems


def singular(word: str) -> str:
    """A plural noun, or a verb in the third person, without its ending."""
    if word in IRREGULAR_NOUNS:
        return IRREGULAR_NOUNS[word]
    for ending, replacement in _PLURALS:
        stem, count = ending.subn(replacement, word)
        if count:
            return stem
    return word


def verbs_of_noun(noun: str) -> list[str]:
    """The verbs that a noun in the singular might derive from, likeliest first."""
    return [
        match[1] + replacement
        for ending, replacements in _DERIVATIONS
        if (match := ending.fullmatch(noun))
        for replacement in replacements
    ]


def positive(word: str) -> str:
    """A comparative or superlative without its ending."""
    match = re.fullmatch(r"(..+)(?:er|est)", word)
    if not match or word in ("further", "other", "least"):
        return word
    stem = re.sub(r"i$", "y", re.sub(r"([dgmnt])\1$", r"\1", match[1]))
    return (
        stem + "e"
        if stem == match[1] and re.search("[^aeiou][aiu][dnrtf]$|[cs]$|rg$|pl$", stem)
        else stem
    )


_DERIVATIONS = [
    (re.compile(pattern), replacements)
    for pattern, replacements in [
        ("(....+)ment", ("",)),
        ("(...+)ication", ("y", "icate")),
        ("(...+)ation", ("ate", "e", "")),
        ("(.....+)ion", ("", "e")),
        ("(...+)sion", ("de", "d", "t")),
        ("(...+)ission", ("it",)),
        (r"(..+([rt]))\2(?:[ae]nce|al)", ("",)),
        ("(...+)i(?:ance|al)", ("y",)),
        ("(....+)(?:[ae]nce|al|ure|age|ery|[eo]r)", ("e", "")),
        ("(grow)th", ("",)),
    ]
]
_PLURALS = [
    (re.compile(ending), replacement)
    for ending, replacement in [
        ("men$", "man"),
        ("(..)ies$", r"\1y"),
        ("(ss|sh|ch|x|zz|[^aeiou]o)es$", r"\1"),
        ("(.[^s])s$", r"\1"),
    ]
]
