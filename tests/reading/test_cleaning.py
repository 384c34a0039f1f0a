import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from discdash.reading.cleaning import clean
from discdash.reading.language import looks_english


@pytest.mark.parametrize(
    ("given_text", "cleaned"),
    [
        ("“It’s ‘fine’…”", "\"It's 'fine'...\""),
        ("\ufeff  one\r\ntwo\rthree\tfour\xa0five \n", "one two three four five"),
        ("one\r\r\ntwo" + "\r" * 100_000 + "three", "one two three"),
        ("Fun 🎉! We 👩‍👩‍👧 won🏆and left. ❤️", "Fun! We won and left."),
        ('“🎉 Hello 👍🏽” and "bye 👋" 😀"then"', '"Hello" and "bye" "then"'),
        ("cafe\u0301 o\ufb03ce in\xadter\u200bnal\x00", "café office internal"),
        ("$5 × 2 – ½ <b> 静", "$5 × 2 – ½ <b> 静"),
        ("😀 \ud83d", ""),
    ],
    ids=range(8),
)
def test_cleaning(given_text, cleaned):
    assert clean(given_text).text == cleaned


@settings(max_examples=100)
@given(some.text(some.sampled_from('ab -."’…\r\n\t😀\u200d\u0301\ufb01') | some.characters()))
def test_every_clean_character_leads_back_to_its_source(text):
    cleaned = clean(text)
    spans = [cleaned.original_span(at, at + 1) for at in range(len(cleaned.text))]
    assert spans == sorted(spans)
    for character, (start, end) in zip(cleaned.text, spans, strict=True):
        assert character.isspace() or character in clean(text[start:end]).text


@pytest.mark.parametrize(
    "text",
    [
        "Hello.",
        "Prices rose. Sales fell.",
        "Xiaoling Nakamura met Oluwaseun Adeyemi in Ouagadougou.",
        "Patient denies dyspnea or orthopnea; started metoprolol because of tachycardia.",
        "lol idk tbh, gonna sleep cuz im tired",
        "She said “c'est la vie” and left for 北京.",
        "STOP WHEN THE LIGHT IS RED",
    ],
)
def test_english_of_any_kind_passes(text):
    assert looks_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "Il pleuvait, donc nous sommes restés à la maison.",
        "La situation politique reste difficile, mais le président continue son action.",
        "Der Zug kam spät, weil es in der Nacht geschneit hatte.",
        "Das ist ein Haus.",
        "No fuimos a la playa porque estaba lloviendo.",
        "Siamo rimasti a casa perché pioveva.",
        "Het is koud, of we nu binnen blijven of naar buiten gaan.",
        "Шёл дождь, поэтому мы остались дома.",
        "因为下雨，我们待在家里。",
        "qwfp zxcv jklh mnbv",
        "a" * 500,
    ],
)
def test_text_that_is_plainly_not_english_does_not(text):
    assert not looks_english(text)
