from pathlib import Path

import pytest

from discdash.errors import DiscdashError
from discdash.files.decoding import decode, decode_piece, decode_text

CASES = Path(__file__).parents[1] / "cases" / "encodings"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
def test_decoding_keeps_line_ends(encoding):
    text = "“Café” – l’été, São João, größer €5\r\n"
    assert decode_text(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    "text",
    ["Señor Muñoz said no.", "The café was shut.", "€5"],
)
def test_a_western_one_liner_is_windows_1252_and_the_guess_is_told(text):
    decoded = decode(text.encode("cp1252"), "a.txt")
    assert decoded == (text, "cp1252")
    assert "a.txt is not Unicode, and was read as Windows-1252" in decoded.notice("a.txt")
    assert decode(text.encode(), "a.txt").notice("a.txt") is None
    assert decode(b"Plain ASCII.", "a.txt").notice("a.txt") is None


@pytest.mark.parametrize(
    ("name", "encoding", "word"),
    [
        ("cz-cp1250", "windows-1250", "uzavřen"),
        ("hu-cp1250", "cp1250", "Először"),
        ("lt-cp1257", "cp1257", "uždarytas"),
        ("es-mac", "macintosh", "mañana"),
    ],
)
def test_other_code_pages_are_guessed_or_named(name, encoding, word):
    data = (CASES / f"{name}.csv").read_bytes()
    assert word in decode_text(data, name) == decode_text(data, name, encoding)
    assert word not in decode_text(data, name, "latin-1")


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        ("é é\n".encode() + b"\xe9", "", "line 2: a byte here is not valid in the encoding utf-8"),
        (b"caf\xe9 noir", "utf-8", "line 1: a byte"),
        (bytes(range(256)), "", "binary data"),
        (b"a", "klingon", "Unknown encoding 'klingon'"),
        (b"a", "base64", "Unknown encoding"),
    ],
)
def test_what_cannot_be_decoded_is_a_message(data, encoding, message):
    with pytest.raises(DiscdashError, match=message):
        decode(data, "a.txt", encoding)


def test_pieces_of_a_stream_are_utf8_with_stray_western_bytes():
    assert decode_piece("żółw ".encode() + "café’s".encode("cp1252")) == "żółw café’s"
