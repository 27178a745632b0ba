"""python render_cv.py RESUME COUNT: prints the milliseconds that a warm RenderCV takes for each PDF."""

import json
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any

from rendercv.renderer.pdf_png import generate_pdf, get_package_path
from rendercv.renderer.typst import generate_typst
from rendercv.schema.rendercv_model_builder import (
    build_rendercv_model_from_commented_map,
)

Json = dict[str, Any]

DATES = {"start_date": "startDate", "end_date": "endDate"}
DETAILS = {"summary": "summary", "highlights": "highlights", "location": "location"}
# For each section of JSON Resume, RenderCV's fields and where each comes from.
SECTIONS = {
    "work": {"company": "name", "position": "position", **DATES, **DETAILS},
    "volunteer": {"company": "organization", "position": "position", **DATES, **DETAILS},
    "education": {"institution": "institution", "area": "area", "degree": "studyType", **DATES},
    "projects": {"name": "name", "summary": "description", "highlights": "highlights", **DATES},
    "awards": {"name": "title", "date": "date", "summary": "summary"},
    "certificates": {"name": "name", "date": "date", "summary": "issuer"},
    "publications": {"name": "name", "date": "releaseDate", "summary": "publisher"},
    "skills": {"label": "name", "details": "keywords"},
    "languages": {"label": "language", "details": "fluency"},
}


def convert_entry(item: Json, fields: dict[str, str]) -> Json:
    entry = {field: item[source] for field, source in fields.items() if source in item}
    if isinstance(entry.get("details"), list):
        entry["details"] = ", ".join(entry["details"])
    return entry


def convert(resume: Json) -> Json:
    basics = resume["basics"]
    sections = {"summary": [basics["summary"]]} | {
        name: [convert_entry(item, fields) for item in resume[name]]
        for name, fields in SECTIONS.items()
        if resume.get(name)
    }
    design = {"theme": "classic", "header": {"connections": {"show_icons": False}}}
    return {"cv": {"name": basics["name"], "email": basics["email"], "sections": sections}, "design": design}


def do_without_icons() -> None:
    """Typst would download the package."""
    library = next(get_package_path().glob("preview/rendercv/*/lib.typ"))
    first, rest = library.read_text(encoding="utf-8").split("\n", 1)
    if "fontawesome" not in first or "@preview" in rest.replace("@preview/rendercv", ""):
        sys.exit("RenderCV imports other packages than it used to.")
    library.write_text(f"#let fa-icon(..ignored) = none\n{rest}", encoding="utf-8")


def main(file: str, count: str) -> None:
    resume = convert(json.loads(Path(file).read_text(encoding="utf-8")))
    do_without_icons()
    times = []
    # RenderCV writes its files into the working directory.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for number in range(int(count)):
            resume["cv"]["headline"] = f"Engineer {number}"
            began = time.perf_counter()
            model = build_rendercv_model_from_commented_map(resume, Path(folder) / "resume.yaml")
            pdf = generate_pdf(model, generate_typst(model))
            times.append(1000 * (time.perf_counter() - began))
            if pdf is None or not pdf.read_bytes().startswith(b"%PDF-"):
                sys.exit("RenderCV made no PDF.")
    print(json.dumps(times))


main(*sys.argv[1:])
