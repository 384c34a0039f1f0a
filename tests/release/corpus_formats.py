"""One small annotated text, written out in every format that the release reads.

It has paragraphs, an Arg2 before its Arg1 and one inside it: what a reader keeps of those must
not reach the digest. Changing a character here changes the digests.
"""

import json
import re
from itertools import accumulate

NAMES = ("wsj_0001", "wsj_0201", "wsj_0301", "wsj_2101", "wsj_2201", "wsj_2301")
SENTENCES = (
    "Because the ferry was late, we walked.",
    "The road was dry.",
    "The driver, when he came, was sorry.",
    "He had a café, but it closed.",
)
TEXT = "{} {}\n\n{} {}\n".format(*SENTENCES)
PARAGRAPH_STARTS = (0, 2)
_WORD = re.compile(r"\w+|[,.]")
WORDS = list(_WORD.finditer(TEXT))
STARTS = list(accumulate((len(_WORD.findall(each)) for each in SENTENCES), initial=0))

# Type, sense, connective, then the connective, Arg1 and Arg2 as spans of words.
RELATIONS = (
    ("Explicit", "Contingency.Cause.Reason", "because", [(0, 1)], [(6, 8)], [(1, 5)]),
    ("Implicit", "Expansion.Conjunction", "and", [], [(0, 8)], [(9, 13)]),
    ("EntRel", "", "", [], [(9, 13)], [(14, 23)]),
    ("Explicit", "Temporal.Synchronous", "when", [(17, 18)], [(14, 16), (21, 23)], [(18, 20)]),
    ("Implicit", "Contingency.Cause.Result", "so", [], [(24, 32)], [(14, 23)]),
    ("Explicit", "Comparison.Contrast", "but", [(29, 30)], [(24, 28)], [(30, 32)]),
)


def _characters(spans):
    return [[WORDS[start].start(), WORDS[end - 1].end()] for start, end in spans]


def _offsets(spans):
    return ";".join(f"{start}..{end}" for start, end in _characters(spans))


def _quoted(spans):
    return " ".join(TEXT[start:end] for start, end in _characters(spans))


def _tokens(spans):
    return ",".join(f"{a + 1}-{b}" if b > a + 1 else str(b) for a, b in spans) or "_"


def _sentences():
    return [range(start, end) for start, end in zip(STARTS, STARTS[1:], strict=False)]


def _trees():
    leaves = (" ".join(f"(NN {WORDS[at][0]})" for at in each) for each in _sentences())
    return [f"( (S (NP {each})) )\n" for each in leaves]


def _conllu(name, labels):
    lines = [f"# newdoc id = {name}", "# meta::genre = letter"]
    for index, positions in enumerate(_sentences()):
        lines += ["# newpar"] * (index in PARAGRAPH_STARTS)
        lines += [f"# sent_id = {name}-{index + 1}", f"# text = {SENTENCES[index]}"]
        for number, at in enumerate(positions, 1):
            form, arc = WORDS[at][0], "0\troot" if number == 1 else "1\tdep"
            misc = labels.get(at, []) + ["SpaceAfter=No"] * (TEXT[WORDS[at].end()] in ",.")
            lines.append(f"{number}\t{form}\t{form.lower()}\tX\tNN\t_\t{arc}\t_\t")
            lines[-1] += "|".join(misc) or "_"
        lines.append("")
    return "\n".join(lines) + "\n"


def _connective_labels():
    return {spans[0][0]: ["Conn=B-conn"] for _, _, _, spans, _, _ in RELATIONS if spans}


def gum():
    labels = _connective_labels()
    for kind, sense, connective, *parts in RELATIONS:
        fields = [kind, sense or kind, connective or "_", *map(_tokens, parts)]
        labels.setdefault(parts[2][0][0], []).append("PDTB=" + ":".join(fields))
    files = {f"dep/{name}.conllu": _conllu(name, labels) for name in NAMES}
    return files | {f"const/{name}.ptb": "\n".join(_trees()) for name in NAMES}


def _rels(names):
    header = "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks"
    rows = [f"{header} unit1_sent unit2_sent dir rel_type orig_label label".split()]
    for name in names:
        for kind, sense, _, _, arg1, arg2 in (each for each in RELATIONS if each[1]):
            units = sorted([arg1, arg2])
            around = [
                [(each.start, each.stop) for each in _sentences() if unit[0][0] in each]
                for unit in units
            ]
            row = [name, *map(_tokens, units), *map(_spaced, units), *map(_quoted, units)]
            row += [*map(_tokens, around), *map(_spaced, around), "1<2" if arg1 < arg2 else "1>2"]
            rows.append([*row, kind.lower(), sense.lower(), "causal"])
    return "".join("\t".join(row) + "\n" for row in rows)


def _spaced(spans):
    return " <*> ".join(" ".join(word[0] for word in WORDS[start:end]) for start, end in spans)


_SPLITS = {"train": NAMES[:4], "dev": NAMES[4:5], "test": NAMES[5:]}


def rels_alone():
    return {f"eng.pdtb.toy_{split}.rels": _rels(names) for split, names in _SPLITS.items()}


def disrpt():
    return rels_alone() | {
        f"eng.pdtb.toy_{split}.conllu": "".join(_conllu(n, _connective_labels()) for n in names)
        for split, names in _SPLITS.items()
    }


def disrpt_tok():
    labels = _connective_labels()
    body = "".join(
        "\t".join([str(at + 1), word[0], *"_" * 7, *labels.get(at, ["_"])]) + "\n"
        for at, word in enumerate(WORDS)
    )
    return rels_alone() | {
        f"eng.pdtb.toy_{split}.tok": "".join(f"# newdoc id = {n}\n{body}\n" for n in names)
        for split, names in _SPLITS.items()
    }


def _pipes(width, fields):
    return "|".join(fields.get(at, "") for at in range(width)) + "\n"


def _raw():
    return {f"raw/{name}": TEXT for name in NAMES}


def pdtb3():
    lines = ""
    for kind, sense, connective, *parts in RELATIONS:
        spans = dict(zip((1, 14, 20), map(_offsets, parts), strict=True))
        lines += _pipes(34, {0: kind, 7: connective, 8: sense} | spans)
    return {f"gold/{name}": lines for name in NAMES} | _raw()


def pdtb2_alone():
    files = dict.fromkeys((f"{name}.pipe" for name in NAMES), "")
    for name in files:
        for kind, sense, connective, *parts in RELATIONS:
            fields = {0: kind, 1: name[4:6], 2: name[6:8], 11: sense}
            fields[8 if kind == "Explicit" else 9] = connective
            for at, spans in zip((3, 22, 32), parts, strict=True):
                fields |= {at: _offsets(spans), at + 2: _quoted(spans)}
            files[name] += _pipes(48, fields)
    return files


def pdtb2():
    return pdtb2_alone() | _raw()


def _conll_relations():
    def part(spans):
        tokens = [at for span in spans for at in range(*span)]
        quoted = {"RawText": _quoted(spans), "CharacterSpanList": _characters(spans)}
        return quoted | {"TokenList": tokens}

    records = [
        {"DocID": name, "Type": kind, "Sense": [sense or kind], "Arg1": part(arg1)}
        | {"Arg2": part(arg2), "Connective": part(spans) | {"RawText": connective}}
        for name in NAMES
        for kind, sense, connective, spans, arg1, arg2 in RELATIONS
    ]
    return {"relations.json": "".join(json.dumps(each) + "\n" for each in records)}


def conll2016():
    def word(found):
        place = {"CharacterOffsetBegin": found.start(), "CharacterOffsetEnd": found.end()}
        return [found[0], place | {"PartOfSpeech": "NN"}]

    sentences = [
        {"words": [word(WORDS[at]) for at in each], "parsetree": tree, "dependencies": []}
        for each, tree in zip(_sentences(), _trees(), strict=True)
    ]
    parses = {name: {"sentences": sentences} for name in NAMES}
    return _conll_relations() | {"parses.json": json.dumps(parses)}


def conll2016_raw():
    return _conll_relations() | _raw()


def _records():
    return [
        {"document": name, "type": kind, "connective": connective, "sense": sense}
        | {"arg1": _quoted(arg1), "arg2": _quoted(arg2), "genre": "letter"}
        for name in NAMES
        for kind, sense, connective, _, arg1, arg2 in RELATIONS
    ]


def table():
    rows = [_records()[0], *(each.values() for each in _records())]
    return {"pairs.csv": "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)}


def json_lines():
    return {"pairs.jsonl": "".join(json.dumps(each) + "\n" for each in _records())}
