"""Turns a ruling into JSON and back again, with its words ready for any language."""

from collections.abc import Mapping
from typing import Any, is_typeddict

from attrs import astuple

from referee.model.json_values import json_converter
from referee.model.messages import Citation, Message, Moment, Plural, Series, Words
from referee.model.ruling import Ruling, SheetRow

Json = dict[str, Any]


def store_ruling_words(ruling: Ruling) -> Json:
    """Returns as JSON what `restore_ruling` needs besides the ruling's English `to_dict()`."""
    findings = [*ruling.verdict.findings, *(item.finding for item in ruling.irregularities)]
    numbering = ruling.verdict.numbering
    return {
        "sheet": [[_store_words(label), _store_words(text)] for label, text in ruling.sheet],
        "words": [_store_words(finding.words) for finding in findings],
        "witnesses": [_store_words(finding.proof and finding.proof.words) for finding in findings],
        "numbering": numbering and astuple(numbering),
    }


def restore_ruling(verdict: Json, ruling: Json, details: Mapping[str, Any]) -> Ruling:
    """Rebuilds a ruling from the JSON that the log holds.

    `verdict` and `ruling` are the two parts of `to_dict()`, and `details` has what
    `store_ruling_words` returned.
    """
    words, witnesses = iter(details.get("words", ())), iter(details.get("witnesses", ()))

    def add_words(finding: Json) -> Json:
        witness = next(witnesses, None)
        proof = finding["proof"] and finding["proof"] | {"words": witness}
        return finding | {"words": next(words, None), "proof": proof}

    findings = list(map(add_words, verdict["findings"]))
    numbering = zip(
        ("first_slot", "columns", "restarts"), details.get("numbering") or (), strict=False
    )
    whole = ruling | {
        "verdict": verdict | {"findings": findings, "numbering": dict(numbering)},
        "irregularities": [
            item | {"finding": add_words(item)} for item in ruling["irregularities"]
        ],
        "sheet": details.get("sheet", ()),
    }
    return _CONVERTER.structure(whole, Ruling)


def _store_words(words: object) -> object:
    """Returns words as JSON, so that a logged ruling can be worded in any language."""
    match words:
        case Message():
            arguments = {name: _store_words(value) for name, value in words.arguments}
            return {"message": words.template, "arguments": arguments}
        case Plural():
            return {"plural": [words.one, words.many, words.count]}
        case Citation():
            return {"citation": words.text}
        case Series():
            return {"series": list(map(_store_words, words.parts)), "separator": words.separator}
        case Moment():
            return _store_words(words.plain())
    return words if words is None or type(words) in (int, float) else str(words)


def _restore_words(stored: Any) -> Any:
    match stored:
        case {"message": template, "arguments": arguments}:
            return Message(template, **{n: _restore_words(v) for n, v in arguments.items()})
        case {"plural": [one, many, count]}:
            return Plural(one, many, count)
        case {"citation": text}:
            return Citation(text)
        case {"series": parts, "separator": separator}:
            return Series(tuple(map(_restore_words, parts)), separator)
    return stored


_CONVERTER = json_converter()
# These parts stay as they were given, although an earlier release may have had other keys.
_CONVERTER.register_structure_hook_func(is_typeddict, lambda stored, _: stored)
_CONVERTER.register_structure_hook(Words | None, lambda stored, _: _restore_words(stored))
_CONVERTER.register_structure_hook(SheetRow, lambda row, _: SheetRow(*map(_restore_words, row)))
