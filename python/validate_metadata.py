"""Runs the libraries that PyPI validates an upload with. Prints a JSON list of what they refuse.

Usage: validate_metadata.py METADATA
"""

import io
import json
import re
import sys
from pathlib import Path

from packaging.metadata import ExceptionGroup, Metadata, parse_email

text = Path(sys.argv[1]).read_bytes()
refusals = []
# twine leaves this field out of an upload if the metadata is too old for it.
if parse_email(text)[0].get("metadata_version", "") < "2.4":
    text = re.sub(rb"(?im)^License-File:.*\n", b"", text)
try:
    Metadata.from_email(text)
except ExceptionGroup as group:
    refusals += [{"kind": "field", "message": str(each)} for each in group.exceptions]

# Markdown and plain text always render.
fields = parse_email(text)[0]
description = fields.get("description", "")
if description.strip() and fields.get("description_content_type", "text/x-rst").lower().startswith(
    "text/x-rst"
):
    from readme_renderer import rst

    complaints = io.StringIO()
    if rst.render(description, stream=complaints) is None:
        message = complaints.getvalue().replace("<string>:", "line ").strip() or "nothing is left of it"
        refusals.append({"kind": "description", "message": message.splitlines()[0]})
print(json.dumps(refusals))
