"""A ruling as JSON, and back again, with its words ready for any language."""

from collections.abc import Mapping
from typing import Any, is_typeddict

from attrs import astuple

from referee.model.json_values import json_converter
from referee.model.messages import Citation, Message, Moment, Plural, Series, Words
from referee.model.ruling import Ruling, SheetRow

Json = dict[str, Any]


def words_of(ruling: Ruling) -> Json:
    """What `restored_ruling` needs besides the ruling's `to_dict()` in English."""
    findings = [*ruling.verdict.findings, *(item.finding for item in ruling.irregularities)]
    numbering = ruling.verdict.numbering
    return {
        "sheet": [[_stored(label), _stored(text)] for label, text in ruling.sheet],
        "words": [_stored(finding.words) for finding in findings],
        "witnesses": [_stored(finding.proof and finding.proof.words) for finding in findings],
        "numbering": numbering and astuple(numbering),
    }


def restored_ruling(verdict: Json, ruling: Json, details: Mapping[str, Any]) -> Ruling:
    """`verdict` and `ruling` are the two parts of `to_dict()`, and `details` has `words_of`."""
    words, witnesses = iter(details.get("words", ())), iter(details.get("witnesses", ()))

    def worded(finding: Json) -> Json:
        witness = next(witnesses, None)
        proof = finding["proof"] and finding["proof"] | {"words": witness}
        return finding | {"words": next(words, None), "proof": proof}

    findings = list(map(worded, verdict["findings"]))
    numbering = zip(
        ("first_slot", "columns", "restarts"), details.get("numbering") or (), strict=False
    )
    whole = ruling | {
        "verdict": verdict | {"findings": findings, "numbering": dict(numbering)},
        "irregularities": [item | {"finding": worded(item)} for item in ruling["irregularities"]],
        "sheet": details.get("sheet", ()),
    }
    return _CONVERTER.structure(whole, Ruling)


def _stored(words: object) -> object:
    """Words as JSON, so that a logged ruling can be worded in any language."""
    match words:
        case Message():
            arguments = {name: _stored(value) for name, value in words.arguments}
            return {"message": words.template, "arguments": arguments}
        case Plural():
            return {"plural": [words.one, words.many, words.count]}
        case Citation():
            return {"citation": words.text}
        case Series():
            return {"series": list(map(_stored, words.parts)), "separator": words.separator}
        case Moment():
            return _stored(words.plain())
    return words if words is None or type(words) in (int, float) else str(words)


def _restored_words(stored: Any) -> Any:
    match stored:
        case {"message": template, "arguments": arguments}:
            return Message(template, **{n: _restored_words(v) for n, v in arguments.items()})
        case {"plural": [one, many, count]}:
            return Plural(one, many, count)
        case {"citation": text}:
            return Citation(text)
        case {"series": parts, "separator": separator}:
            return Series(tuple(map(_restored_words, parts)), separator)
    return stored


_CONVERTER = json_converter()
# These parts stay as they were given, although an earlier release may have had other keys.
_CONVERTER.register_structure_hook_func(is_typeddict, lambda stored, _: stored)
_CONVERTER.register_structure_hook(Words | None, lambda stored, _: _restored_words(stored))
_CONVERTER.register_structure_hook(SheetRow, lambda row, _: SheetRow(*map(_restored_words, row)))
