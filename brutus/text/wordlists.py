"""The closed lists of English that splitting needs."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Abbreviations that something always follows.
TITLES = _words(
    """Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Fr Msgr Hon Gov Govs Sen Sens Rep Reps Pres Amb
    Gen Lt Col Maj Capt Cpt Sgt Cpl Pvt Pfc Spc Adm Cmdr Cdr Brig Det Insp Supt Atty Asst Mt Ft
    Attn vs v cf viz"""
)
# Abbreviations that may also end a sentence.
ABBREVIATIONS = _words(
    """Inc Corp Co Cos Ltd Bros Pty Bhd Mfg Assn Dept Univ Jr Sr Esq St Ste Ave Blvd Rd Hwy
    Jan Feb Apr Aug Sep Sept Oct Nov Dec Tue Tues Thu Thur Thurs Fri
    Ala Ariz Calif Colo Conn Fla Ga Ind Kan Kans Ky La Md Mich Minn Mo Mont Neb Nev Okla Pa Tenn
    Tex Va Vt Wis Wyo Ont Que Ph.D W.Va etc approx esp dept govt inc corp ltd eg ie"""
)
# Ordinary words too, unless they are capitalised and come after a comma, as in "Salem, Ore.".
STATES = _words("Ark Del Ill Mass Miss Ore Wash")
# Abbreviations only before a number.
COUNTERS = _words("No Nos no Art Sec Vol vol Fig fig Ch ext pp p c ca Mar Jun Jul Rs")

# The English Web Treebank splits words at hyphens, but not after these.
PREFIXES = _words(
    """e co re un de bi ex pre pro non mid neo sub tri mis eco anti post semi over mega mini vice
    arch multi inter intra cross micro macro super ultra under quasi socio pseudo psycho counter"""
)
UNITS = _words(
    """am pm k m mm cm km kg mg ml g lb lbs oz ft mph kph mi min mins hr hrs yr yrs bn mn gb mb tb
    mw kw p x day days year years month months week weeks"""
)
ENDINGS = _words(
    """com org net edu gov mil info io tv uk ca au nz de fr ru cn jp
    doc docx xls xlsx ppt pdf txt htm html jpg jpeg gif png zip exe wpd rtf mp3"""
)

FUNCTION_WORDS = _words(
    """a an the and or but nor of in on at to for from by with as into than that which who whose
    is are was were be been has have had will would its his her their our my your when while if
    after before between against said says told"""
)
# Capitalised, these begin a sentence far more often than they go on with a name.
STARTERS = _words(
    """The A An This That These Those There Here It Its He His She Her They Their We Our You Your
    My But And Or So Yet However Meanwhile Also Still Then Now Instead Thus In On At As For From
    By With Without To Of After Before Since Until During Under Despite Among According Although
    Though While When Where What Why How Who Which If Because Unless Some Many Most Both All Each
    Other Others Another Several Such No Not Neither None One Last Earlier Later Today Only Even
    About More Once Do Does Did Is Are Was Please Thanks Let Mr. Mrs. Ms. Officials Analysts
    Authorities Critics Witnesses Shares Terms"""
)
SPEECH_VERBS = _words(
    """said says asked asks added replied shouted cried yelled wrote exclaimed demanded wondered
    told tweeted screamed declared responded"""
)
