"""The English words that tell where a sentence, or a wrapped line, goes on."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words(
    """Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Profs Rev Revd Fr Hon Pres Gov Sen Sens Rep Reps
    Amb Atty Supt Insp Det Gen Lt Lieut Col Maj Capt Cpt Cmdr Adm Brig Sgt Cpl Pvt Msgr Rt Mt Ft
    Ste St Asst Assoc"""
)
"""Abbreviations that stand before a name."""

LEADING = _words("e.g i.e eg ie cf viz vs v esp incl excl approx ca p.s n.b")
"""Those that never end a sentence."""

ABBREVIATIONS = _words(
    """inc corp co cos ltd plc bros jr sr esq dept depts univ assn govt inst natl intl etc al
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri ave blvd rd hwy
    apt ste figs eq eqs eqn sec secs sect ch chap para vol vols pp eds ref refs nos ibid op cit
    resp misc ext tel hr hrs mins yr yrs wk mo oz lb lbs ft yd sq tsp tbsp pt qt avg est
    ala ariz calif colo conn fla ga kan ky md mich minn neb nev okla tenn tex va vt wis wyo"""
)
"""Those that may end one, in lower case."""

TRAILING = _words(
    "inc corp co ltd plc jr sr esq etc al a.m p.m d.c ph.d m.d ave blvd rd oz lbs hrs"
)
"""Those that end a name or a phrase, so that a word with a capital seldom belongs to them."""

MONTHS = _words("jan feb apr jun jul aug sep sept oct nov dec")

NUMBERED = MONTHS | _words("mar fig figs eq eqs no nos vol vols pp ch chap sec para tab art approx")
"""Abbreviations that stand before a number."""

LETTERED = _words(
    """vitamin hepatitis plan type group class grade option category section appendix figure table
    part point phase level model condition block room platform"""
)
"""Words after which a capital letter is a label, and no initial."""

ALSO_WORDS = _words(
    "no fig tab art ex app ed trans mar wed sat sun min max in p ill mass miss ore pa wash"
)
"""Words of their own that are abbreviations before a number or a word in lower case."""

OPENERS = _words(
    """a an the this that these those there here i you he she it we they my your his her its our
    their one some any all both each every no none nobody nothing someone something everyone
    everything everybody many most much few several such other others another who what which when
    where why how whatever and but or so yet nor if unless although though because since while
    whereas after before until once as however moreover furthermore nevertheless nonetheless
    therefore thus hence instead meanwhile otherwise besides also then now still later next first
    second third finally afterwards consequently indeed today yesterday tomorrow perhaps maybe not
    never yes oh well please let in on at by for from with without to of during despite over under
    is are was were do does did has have had can could would should must see"""
)
"""Words that are written with a capital only where a sentence starts."""

DANGLING = _words(
    """a an the and or but nor of to for from with by at as than that which whose because if
    although while when whether my your his our their its is are was were has have had into
    before after until unless between"""
)
"""Words on which a heading or a list item does not end."""

SPEECH_VERBS = _words(
    """said says asked asks replied replies answered answers cried cries shouted shouts yelled
    called whispered whispers muttered murmured exclaimed demanded added wondered snapped screamed
    repeated insisted inquired enquired gasped growled roared begged pleaded protested"""
)

COMPOUND_STARTS = _words("well ill self half non anti all ex high low long short full cross")
"""Words that keep their hyphen, unless the joined word is a known one."""

AFFIXES = _words(
    """un re de dis mis pre pro con com in im en inter trans sub ing ed er ers es ly al ally able
    ness ment less ful ism ist ists ion ions ic ate ant ent ity ous ive"""
)
"""Pieces of words that the vocabulary may also know as words."""
