"""Writes random JSON documents to DIRECTORY/N.json, and what Python's json reads in each to N.tokens.

    json_documents.py DIRECTORY COUNT

The tokens are in the form that json_dump.h describes.
"""
import json
import random
import re
import sys
from pathlib import Path

PIECES = ['"', "\\", "/", "\b", "\f", "\n", "\r", "\t", "\0", "\x1f", "\x7f", " ", ",", ":", "{", "}", "[",
          "]", "#", "%", "\u00e9", "\u07ff", "\u0800", "\u20ac", "\uffff", "\U00010000", "\U0010ffff", "u",
          "\\u0041", "n", "a longer run of plain text"]
NUMBERS = [0, -1, 2**70, -0.0, 1e-7, 1.5e300, float("nan"), float("inf"), float("-inf")]


class Word(str):
    """A number, as it is written."""


class Members(list[tuple[str, object]]):
    """An object, with its keys in order."""


def random_string(dice: random.Random) -> str:
    return "".join(dice.choices(PIECES, k=dice.randrange(8)))


def random_value(dice: random.Random, depth: int) -> object:
    kind = dice.randrange(6 if depth < 6 else 4)
    if kind < 2:
        return random_string(dice)
    if kind < 4:
        return dice.choice([True, False, None, dice.random(), dice.getrandbits(40), dice.choice(NUMBERS)])
    items = [random_value(dice, depth + 1) for _ in range(dice.randrange(5))]
    return items if kind == 4 else {random_string(dice): item for item in items}


def random_document(dice: random.Random) -> str:
    return json.dumps([random_value(dice, 0) for _ in range(20)], ensure_ascii=dice.random() < 0.5,
                      indent=dice.choice([None, None, 0, 2, "\t", "\r\n"]),
                      separators=dice.choice([(",", ":"), (", ", ": "), (" ,", " \n: ")]))


def quoted(text: str) -> str:
    return re.sub(rb"[^!-$&-~]", lambda byte: b"%%%02X" % ord(byte[0]), text.encode()).decode()


def tokens(value: object) -> str:
    if isinstance(value, Members):
        return "{ " + "".join(f"{quoted(key)}: {tokens(member)}" for key, member in value) + "} "
    if isinstance(value, list):
        return "[ " + "".join(map(tokens, value)) + "] "
    if isinstance(value, str):
        return f"{value} " if isinstance(value, Word) else f"'{quoted(value)} "
    return " " if value is None else f"{json.dumps(value)} "


def main() -> None:
    for number in range(int(sys.argv[2])):
        document = random_document(random.Random(number))
        read = json.loads(document, parse_int=Word, parse_float=Word, parse_constant=Word,
                          object_pairs_hook=Members)
        Path(sys.argv[1], f"{number}.json").write_bytes(document.encode())
        Path(sys.argv[1], f"{number}.tokens").write_text(tokens(read).removeprefix("[ "))


if __name__ == "__main__":
    main()
