"""Write a quiz as a QTI 1.2 package for Canvas, with a group of variants for each answer.

Canvas imports every listed number as a right answer, whatever score the file gives it. A usual mistake's number must
therefore never be listed: its feedback goes in the comment that any wrong answer gets.
"""

import math
from decimal import Decimal
from functools import partial
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from lecture_book.drills.questions import TOLERANCE, Choice, Derivation, Question, Steps, Sum, parts_of

from ..grading.display.maths import to_mathml
from ..grading.display.tex_macros import Macros
from ..store import files
from . import online
from .online import HOW_TO_ANSWER, element, numbers, plain, to_html
from .quiz import Quiz
from .single_answers import Group, SingleAnswer, groups_of

MARGIN = Decimal(str(TOLERANCE))
ORDINALS = {1: "the first", 2: "the second", 3: "the third"}
READ_AFRESH = "<p><em>This looks like the question before it, but its numbers may differ.</em></p>"
RESPONSE = "response1"


def write_canvas(quiz: Quiz, path: Path) -> list[str]:
    """Write the package, and beside it the rubrics if there are any. Return what the instructor must know."""
    identifier = "quiz" + files.digest(quiz.name)
    statement = online.Statement("%24IMS-CC-FILEBASE%24/figures")
    groups = [group for item in quiz.items for group in groups_of(item)]
    sections = [_section(f"{identifier}_{number}", group, statement) for number, group in enumerate(groups, 1)]
    assessment = element("assessment", element("section", *sections, ident="root"), ident=identifier, title=quiz.title)
    questions = element("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    documents = {
        f"{identifier}/{identifier}.xml": online.to_xml(questions),
        f"{identifier}/assessment_meta.xml": online.to_xml(_settings(identifier, quiz)),
    }
    figures = {f"figures/{name}": picture for name, picture in statement.pictures.items()}
    manifest = online.to_xml(_manifest(identifier, list(documents), list(figures)))
    files.write_zip(path, [("imsmanifest.xml", manifest), *documents.items(), *figures.items()])
    notes = _write_rubrics(quiz.title, groups, path.with_name(f"{path.stem}-rubrics.html"))
    needed = round(sum(group.minutes for group in groups))
    if len(groups) > len(quiz.items) and needed > quiz.minutes:
        notes.append(
            f"Canvas asks each step and number as a question of its own, so there the quiz may take {needed} minutes."
            f" Its time limit is {math.ceil(quiz.minutes)}, which you can raise in Canvas."
        )
    return notes


def _manifest(identifier: str, documents: list[str], figures: list[str]) -> Element:
    def resource(name: str, kind: str, file: str, *others: Element) -> Element:
        return element("resource", element("file", href=file), *others, identifier=name, type=kind, href=file)

    questions, settings = documents
    settings_name = f"{identifier}_settings"
    return element(
        "manifest",
        element("metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3")),
        element("organizations"),
        element(
            "resources",
            resource(identifier, "imsqti_xmlv1p2", questions, element("dependency", identifierref=settings_name)),
            resource(settings_name, "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings),
            *(resource(Path(figure).stem, "webcontent", figure) for figure in figures),
        ),
        identifier=f"{identifier}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(identifier: str, quiz: Quiz) -> Element:
    """Return the settings of an unpublished quiz, which shows no answers to those who finish first."""
    settings = {
        "title": quiz.title,
        "quiz_type": "assignment",
        "points_possible": plain(quiz.points),
        "time_limit": str(math.ceil(quiz.minutes)),
        "allowed_attempts": "1",
        "shuffle_answers": "false",  # it would reach every question, so each variant has its own order instead
        "hide_results": "always",
        "available": "false",
    }
    fields = (element(name, value) for name, value in settings.items())
    return element("quiz", *fields, identifier=identifier, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _section(identifier: str, group: Group, statement: online.Statement) -> Element:
    points = element("selection_extension", element("points_per_item", plain(group.points)))
    selection = element("selection_ordering", element("selection", element("selection_number", "1"), points))
    variants = [
        _question(f"{identifier}_{number}", f"{group.title}, variant {number}", asked, group, statement)
        for number, asked in enumerate(group.variants, 1)
    ]
    return element("section", selection, *variants, ident=identifier, title=group.title)


def _question(identifier: str, title: str, asked: SingleAnswer, group: Group, statement: online.Statement) -> Element:
    question, part = asked.question, parts_of(asked.question)[-1]
    feedback = {"general_fb": online.working(question)}  # Canvas tells the kinds of comment by these names
    if isinstance(part, Derivation) or online.needs_marker(question):
        kind, text = "essay_question", statement.html(question, partial(online.option_list, question))
        responses, scoring = [_text_box("String")], []
    elif isinstance(part, Choice):
        kind, text = "multiple_choice_question", _wording(asked, group, statement)
        options = {option: str(number) for number, option in enumerate(part.options(question.wording), 1)}
        labels = [element("response_label", _html(to_html(option)), ident=name) for option, name in options.items()]
        responses = [element("response_lid", element("render_choice", *labels), ident=RESPONSE, rcardinality="Single")]
        scoring = [_show(f"{options[wrong]}_fb", _equals(options[wrong])) for wrong in part.mistakes]
        scoring.append(_score(_equals(options[part.answer])))
        feedback |= {f"{options[wrong]}_fb": f"<p>{to_html(why)}</p>" for wrong, why in part.mistakes.items()}
    else:
        kind, text = "numerical_question", _wording(asked, group, statement) + HOW_TO_ANSWER
        responses, scoring = [_text_box("Decimal")], [_score(_near(numbers(part.answer)[asked.position]))]
        if mistakes := _usual_mistakes(question):
            feedback["general_incorrect_fb"] = mistakes
            scoring.append(_show("general_incorrect_fb", element("other")))
    metadata = [
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in [("question_type", kind), ("points_possible", plain(group.points))]
    ]
    score = element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    return element(
        "item",
        element("itemmetadata", element("qtimetadata", *metadata)),
        element("presentation", _html(text), *responses),
        element("resprocessing", element("outcomes", score), _show("general_fb", element("other")), *scoring),
        *(element("itemfeedback", element("flow_mat", _html(html)), ident=name) for name, html in feedback.items()),
        ident=identifier,
        title=title,
    )


def _wording(asked: SingleAnswer, group: Group, statement: online.Statement) -> str:
    """Return the question up to the step that is asked, and then which one answer is wanted."""
    *earlier, last = parts_of(asked.question)
    text = statement.html(asked.question, lambda part: "" if part is last else online.option_list(asked.question, part))
    wanted = [f"Answer only step {len(earlier) + 1}."] if earlier else []
    if isinstance(last, Sum) and (size := len(numbers(last.answer))) > 1:
        which = ORDINALS.get(asked.position + 1, f"number {asked.position + 1}")
        wanted.append(f"Of the {size} numbers, give only {which}.")
    if wanted:
        text += f"<p><strong>{' '.join(wanted)}</strong></p>"
    return text if group.is_first else READ_AFRESH + text


def _usual_mistakes(question: Question) -> str:
    lines = [
        f"<li>{label}{to_html(' '.join(online.mistake(part, key)))}</li>"
        for label, part in online.labelled_parts(question)
        if not isinstance(part, Derivation)
        for key in part.mistakes
    ]
    return f"<p>See whether you made a usual mistake.</p><ul>{''.join(lines)}</ul>" if lines else ""


def _html(html: str) -> Element:
    return element("material", element("mattext", html, texttype="text/html"))


def _text_box(kind: str) -> Element:
    box = element("render_fib", element("response_label", ident="answer1"), fibtype=kind)
    return element("response_str", box, ident=RESPONSE, rcardinality="Single")


def _equals(value: str) -> Element:
    return element("varequal", value, respident=RESPONSE)


def _near(number: Decimal) -> Element:
    low = element("vargte", plain(number - MARGIN), respident=RESPONSE)
    high = element("varlte", plain(number + MARGIN), respident=RESPONSE)
    return element("or", _equals(plain(number)), element("and", low, high))


def _condition(test: Element, effect: Element, goes_on: bool) -> Element:
    return element("respcondition", element("conditionvar", test), effect, **{"continue": "Yes" if goes_on else "No"})


def _score(test: Element) -> Element:
    return _condition(test, element("setvar", "100", varname="SCORE", action="Set"), goes_on=False)


def _show(feedback: str, test: Element) -> Element:
    return _condition(test, element("displayfeedback", feedbacktype="Response", linkrefid=feedback), goes_on=True)


def _write_rubrics(quiz_title: str, groups: list[Group], path: Path) -> list[str]:
    """Write the markers' page. It stays out of the package, since Canvas has no field that only a marker sees."""
    sections = [
        f"<h2>Question {number}, variant {variant}</h2><blockquote>{_prompts(asked.question)}</blockquote>"
        + online.marking_guide(asked.question, float(group.points), _typeset)
        for number, group in enumerate(groups, 1)
        for variant, asked in enumerate(group.variants, 1)
        if online.needs_marker(asked.question)
    ]
    if not sections:
        path.unlink(missing_ok=True)
        return []
    title = f"{escape(quiz_title)}: rubrics for Canvas"
    head = f'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    body = f'<body style="max-width: 45em; margin: auto; line-height: 1.5"><h1>{title}</h1>'
    files.write(path, "\n".join([head, body, *sections, "</body></html>\n"]))
    return [f"Canvas has no place for a rubric that students cannot see. Give {path.name} to your markers."]


def _prompts(question: Question) -> str:
    """Return the prompts by which a marker knows which variant a student drew."""
    setting = f"<p>{_typeset(question.prompt)}</p>" if isinstance(question, Steps) else ""
    return setting + "".join(
        f"<p>{label}{_typeset(part.prompt)}</p>" for label, part in online.labelled_parts(question)
    )


def _typeset(text: str) -> str:
    """Return a text as HTML with MathML, for a page that is read outside Canvas."""
    return to_html(text, lambda tex: to_mathml(tex, False, Macros()) or escape(tex))
