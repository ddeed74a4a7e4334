"""The closed lists of English that splitting needs."""


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Abbreviations that something always follows.
TITLES = word_set(
    """Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Rev Fr Msgr Hon Gov Govs Sen Sens Rep Reps Pres Amb
    Gen Lt Col Maj Capt Cpt Sgt Cpl Pvt Pfc Spc Adm Cmdr Cdr Brig Det Insp Supt Atty Asst Mt Ft
    Attn vs v cf viz Sra Srta Ald Coun Const Lieut Engr Adv Assoc Treas Secy Pte"""
)
# A title that is cut short, and is then no word or name, is an abbreviation too.
FULL_TITLES = word_set(
    """Academician Administrator Advocate Alderman Ambassador Archbishop Architect Assemblyman
    Assemblywoman Barrister Brigadier Brother Cardinal Chairman Chancellor Chaplain Colonel
    Commandant Commander Commissioner Commodore Comptroller Congressman Congresswoman Constable
    Corporal Councillor Councilman Delegate Deputy Detective Director Engineer Ensign Executive
    Governor Honourable Inspector Justice Lecturer Licenciado Lieutenant Magistrate Minister
    Monsignor Officer Patrolman President Principal Professor Prosecutor Representative Reverend
    Secretary Senator Sergeant Solicitor Specialist Superintendent Supervisor Technical Treasurer
    Trooper Venerable"""
)
# Abbreviations that may also end a sentence.
ABBREVIATIONS = word_set(
    """Inc Corp Co Cos Ltd Bros Pty Bhd Mfg Assn Dept Univ Jr Sr Esq St Ste Ave Blvd Rd Hwy
    Jan Feb Apr Aug Sep Sept Oct Nov Dec Tue Tues Thu Thur Thurs Fri
    Ala Ariz Calif Colo Conn Fla Ga Ind Kan Kans Ky La Md Mich Minn Mo Mont Neb Nev Okla Pa Tenn
    Tex Va Vt Wis Wyo Ont Que Ph.D W.Va etc approx esp dept govt inc corp ltd eg ie Plc
    Intl Natl Bldg Pkwy Sq MR MRS DR ST INC CORP CO LTD JR GEN GOV SEN JAN FEB AUG SEPT
    OCT NOV DEC"""
)
# Ordinary words too, unless they are capitalised and come after a comma, as in "Salem, Ore.".
STATES = word_set("Ark Del Ill Mass Miss Ore Wash")
# Abbreviations only before a number.
COUNTERS = word_set("No Nos no Art Sec Vol vol Fig fig Ch ext pp p c ca Mar Jun Jul Rs")
# Capitalised words that go on from a time of day.
AFTER_A_TIME = word_set(
    """Monday Tuesday Wednesday Thursday Friday Saturday Sunday Mon Tue Tues Wed Thu Thurs Fri
    Sat Sun January February March April May June July August September October November December
    Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec Eastern Central Mountain Pacific Greenwich Local
    Christmas Easter New"""
)

# The English Web Treebank splits words at hyphens, but not after these.
PREFIXES = word_set(
    """e co re un de bi ex pre pro non mid neo sub tri mis eco anti post semi over mega mini vice
    arch multi inter intra cross micro macro super ultra under quasi socio pseudo psycho counter"""
)
UNITS = word_set(
    """am pm k m mm cm km kg mg ml g lb lbs oz ft mph kph mi min mins hr hrs yr yrs bn mn gb mb tb
    mw kw p x day days year years month months week weeks"""
)
ENDINGS = word_set(
    """com org net edu gov mil info io tv uk ca au nz de fr ru cn jp
    doc docx xls xlsx ppt pdf txt htm html jpg jpeg gif png zip exe wpd rtf mp3"""
)

FUNCTION_WORDS = word_set(
    """a an the and or but nor of in on at to for from by with as into than that which who whose
    is are was were be been has have had will would its his her their our my your when while if
    after before between against said says told"""
)
# Capitalised, these begin a sentence far more often than they go on with a name.
STARTERS = word_set(
    """The A An This That These Those There Here It Its He His She Her They Their We Our You Your
    My But And Or So Yet However Meanwhile Also Still Then Now Instead Thus In On At As For From
    By With Without To Of After Before Since Until During Under Despite Among According Although
    Though While When Where What Why How Who Which If Because Unless Some Many Most Both All Each
    Other Others Another Several Such No Not Neither None One Last Earlier Later Today Only Even
    About More Once Do Does Did Is Are Was Please Thanks Let Mr. Mrs. Ms. Officials Analysts
    Authorities Critics Witnesses Shares Terms"""
)
SPEECH_VERBS = word_set(
    """said says asked asks added replied shouted cried yelled wrote exclaimed demanded wondered
    told tweeted screamed declared responded inquired enquired queried questioned retorted joked
    quipped recalled recalls remarked continued chanted called answered insisted muttered
    whispered snapped roared pleaded begged mused sighed laughed writes adds wonders explained"""
)
PREPOSITIONS = word_set(
    """in to from of for with by at on into outside inside across throughout within around against
    and or including like as than"""
)
AFTER_SPEECH = word_set(
    "at in on to from during with as after before while when of last back again"
)
SHORT_WORDS = word_set("a by in of on to up go do no so us we")
AGENCIES = word_set(
    """AP AFP UPI CNN Reuters REUTERS Xinhua Bloomberg dpa DPA IPS PTI ANI IANS AAP PA CP Kyodo
    Yonhap TASS Tass Interfax ANSA EFE IRNA JTA RNS VOA CBS NBC ABC BBC NPR"""
)

BLOCK_TAGS = word_set(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol option p pre
    section summary table tbody td tfoot th thead title tr ul
    block byline dateline headline hedline hl1 hl2 para paragraph subhead text"""
)
INLINE_TAGS = word_set(
    """a abbr acronym audio b bdi big button cite code del dfn em embed font i iframe img ins kbd
    label link mark meta nobr noscript o:p object picture q s samp small source span strike strong
    sub sup svg time tt u var video wbr chron location money num org person"""
)

# The commonest words of English that are rare in other languages.
ENGLISH_MARKERS = word_set(
    """the and of that with were are has have from it its they their she his who which would said
    says been this not but you"""
)
# The commonest short words of other languages that are written in Latin letters, but not
# those that names have too, such as "de" and "van".
FOREIGN_MARKERS = word_set(
    """le les des du et un une en au aux est qui que il ne pas sur dans los las y por con una se
    su es das em um uma os na não che della per non è die und zu mit im ist ein eine auf für dem
    nicht het een op te dat och att som på og er av af til det ja ei w z się nie je za ve bir bu
    ile yang dan ini ke și în cu az és ng sa ang mga wa ya kwa"""
)
