"""The translations that a page's script needs, to be embedded in the page."""

import json
from functools import cache

from referee.model.language import ENGLISH, catalogue, translations

# Enough to meet every plural form of every language here.
_SAMPLE_COUNTS = range(1, 30)


@cache
def catalogue_element(language: str) -> str:
    """templates/words.js reads it."""
    if language == ENGLISH:
        return ""
    from babel import Locale

    form_of, messages = Locale(language).plural_form, dict[str, object]()
    for entry in catalogue(language):
        if not any(file.endswith(".js") for file, _ in entry.locations):
            continue
        if isinstance(entry.id, str):
            messages[entry.id] = translations(language).gettext(entry.id)
        else:
            one, many = entry.id
            messages[one] = {
                form_of(n): translations(language).ngettext(one, many, n) for n in _SAMPLE_COUNTS
            }
    data = json.dumps({"language": language, "messages": messages}).replace("<", "\\u003c")
    return f'<script type="application/json" id="catalogue">{data}</script>\n'
