"""What a file says comes back in an export, also where discdash has no use for it."""

import zipfile
from dataclasses import replace

import pytest
from corpus_files import conllu, rels, standoff, write_files

from discdash.corpus.formats.standoff_output import standoff_fields
from discdash.corpus.library import load_corpus

TEXT = "He said.\n\nIf it rains then we stay, she said."
SENSE = "Contingency.Cause+SpeechAct.Result+SpeechAct"


def exported(cli, folder, files, kind, suffix):
    write_files(folder / "in", files)
    assert cli("corpus", "add", "mine", folder / "in", "--language", "xx")[0] == 0
    assert cli("corpus", "export", "mine", "-o", folder / "out.zip", "--format", kind)[0] == 0
    with zipfile.ZipFile(folder / "out.zip") as archive:
        [name] = [x for x in archive.namelist() if x.endswith(suffix) and not x.startswith("raw")]
        return archive.read(name).decode()


def line(shift=0):
    def span(start, end):
        return f"{start + shift}..{end + shift}"

    signal = {1: f"{span(10, 12)};{span(22, 26)}", 7: "if then", 31: span(10, 12)}
    attribution = {2: "Ot", 3: "Comm", 6: span(36, 44), 15: "Inh", 21: "Inh"}
    others = {10: "so", 11: "Expansion.Conjunction", 32: "PDTB3"}
    return standoff(span(27, 34), span(13, 21), SENSE, "Explicit", signal | attribution | others)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_standoff_keeps_attribution_and_spelling(cli, home, tmp_path, line_end):
    files = {
        "raw/talk.txt": TEXT.replace("\n", line_end),
        "ann/talk.txt": line(2 * line_end.count("\r")),
    }
    assert exported(cli, tmp_path, files, "standoff", "talk.txt") == line()

    [document] = load_corpus("mine").documents
    relation = replace(document.relations[0], origin="corrected")
    fields = standoff_fields(document, replace(relation, senses=relation.senses[:1]))
    assert [fields[at] for at in (2, 8, 11, 32)] == ["Ot", SENSE, "", "discdash::corrected"]


@pytest.mark.parametrize("direction", ["1<2", "1>2", "_"])
def test_disrpt_keeps_the_direction(cli, home, tmp_path, direction):
    files = {"x.rels": rels({"dir": direction}), "x.conllu": conllu("It rained . We left")}
    assert exported(cli, tmp_path, files, "disrpt", ".rels").split("\t")[-4] == direction
