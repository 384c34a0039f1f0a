"""Guess a text's or a corpus's language from its commonest words or its script."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from discdash.errors import DiscdashError

UNDETERMINED = "und"

_COMMON_WORDS = {
    "en": "the and of to a in is was that it he she they we you i for with not have this but on",
    "de": "der die das und ist nicht ein eine zu den mit ich sie es auf war er wir in aber",
    "fr": "le la les et est des un une de que pas il elle je nous dans du pour a en mais on",
    "es": "el la los las y es de que no un una en por con se del para a pero muy",
    "pt": "o a os as e é de que não um uma em do da para com no na se mas",
    "it": "il la le e è di che non un una in per con si del ho a i ma mi sono",
    "nl": "de het een en is van dat niet ik je op te we zijn in was maar hij",
    "pl": "i w nie na się to że z jest do a jak o ale co tak po",
    "lt": "ir kad yra tai su į ne bet iš kaip mes jie aš ar o",
    "tr": "bir ve bu için de da ile çok ama gibi ne daha ben o değil",
    "ru": "и в не на что с я он как это по но а она мы",
}
_VOCABULARIES = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_ONLY_ENGLISH = re.compile(
    "the|and|with|that|this|you|it|are|were|she|they|but|not|from|have|has|when|because|by|be|said"
)
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]",  # before Chinese, whose characters it also uses
    "zh": "[\u4e00-\u9fff]",
    "ko": "[\uac00-\ud7af]",
    "th": "[\u0e00-\u0e7f]",
}
_THREE_LETTERS = {
    "eng": "en", "deu": "de", "fra": "fr", "spa": "es", "por": "pt", "ita": "it", "nld": "nl",
    "pol": "pl", "lit": "lt", "tur": "tr", "rus": "ru", "jpn": "ja", "zho": "zh", "kor": "ko",
    "tha": "th", "ces": "cs", "eus": "eu", "fas": "fa",
}  # fmt: skip


def language_code(written: str) -> str:
    """The ISO 639 code, of two letters where discdash knows one."""
    code = written.strip().lower().replace("_", "-").split("-")[0]
    if not re.fullmatch("[a-z]{2,3}", code):
        raise DiscdashError(f"{written!r} is not a language code. Give one such as en or pt.")
    return _THREE_LETTERS.get(code, code)


def three_letter_code(code: str) -> str:
    return next((long for long, short in _THREE_LETTERS.items() if short == code), code)


def infer_language(texts: Iterable[str]) -> str:
    """The language of the texts, or `UNDETERMINED` if it is an unknown one or they are mixed."""
    samples = [text[:3000] for text in texts if re.search(r"[^\W\d_]", text[:3000])]
    samples = samples[:: len(samples) // 500 + 1]
    votes = Counter(_guess(sample) for sample in samples if len(sample) > 1000)
    if votes.total() and max(votes.values()) < 0.8 * votes.total():
        return UNDETERMINED
    return _guess(" ".join(samples))


def has_english_words(words: Sequence[str]) -> bool:
    """Whether function words that only English has are frequent, as they are even in jargon."""
    return sum(bool(_ONLY_ENGLISH.fullmatch(word.lower())) for word in words) >= 0.05 * len(words)


def evident_language(text: str) -> str | None:
    """The language that the script or the commonest words give away, if they do."""
    language, is_evident = _likeliest(text)
    return language if is_evident else None


def _guess(text: str) -> str:
    language, is_evident = _likeliest(text)
    if is_evident:
        return language
    # Too little to go by. Running text without English's common words is not English, though.
    words = set(re.findall(r"[^\W\d_]+", text.lower()))
    is_english = "".join(words).isascii() and (len(words) < 300 or language == "en")
    return "en" if is_english else UNDETERMINED


def _likeliest(text: str) -> tuple[str, bool]:
    letters = "".join(re.findall(r"[^\W\d_]", text))
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, text)) > 0.2 * len(letters):
            return language, True
    words = Counter(re.findall(r"[^\W\d_]+", text.lower()))
    hits = {name: sum(words[word] for word in common) for name, common in _VOCABULARIES.items()}
    best = max(hits, key=hits.__getitem__)
    distinct = len(_VOCABULARIES[best] & words.keys())
    return best, hits[best] >= 0.07 * words.total() and distinct >= 3
