"""Write a quiz as a QTI 1.2 package for Canvas, with a group of variants for each question.

Canvas imports every listed number as a right answer, whatever score the file gives it. A usual mistake's number must
therefore never be listed: its feedback goes in the comment that any wrong answer gets.
"""

import math
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import partial
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element

from lecture_book.drills.questions import TOLERANCE, Choice, Derivation, Part, Question, Steps, Sum, parts_of

from ..grading.display.maths import to_mathml
from ..grading.display.tex_macros import Macros
from ..store import files
from . import online
from .online import HOW_TO_ANSWER, element, numbers, plain, to_html
from .quiz import Item, Quiz

MARGIN = Decimal(str(TOLERANCE))
MOST_DECIMALS = 6  # of an answer in a blank
HOW_TO_FILL_IN = "<p><em>Round each number to two decimals, and type nothing else in its box, as in -0.67.</em></p>"
RESPONSE = "response1"


def write_canvas(quiz: Quiz, path: Path) -> list[str]:
    """Write the package, and beside it the rubrics if there are any. Return what the instructor must know."""
    identifier = "quiz" + files.digest(quiz.name)
    statement = online.Statement("%24IMS-CC-FILEBASE%24/figures")
    groups = [_group(f"{identifier}_{number}", item, statement) for number, item in enumerate(quiz.items, 1)]
    assessment = element("assessment", element("section", *groups, ident="root"), ident=identifier, title=quiz.title)
    questions = element("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    documents = {
        f"{identifier}/{identifier}.xml": online.to_xml(questions),
        f"{identifier}/assessment_meta.xml": online.to_xml(_settings(identifier, quiz)),
    }
    figures = {f"figures/{name}": picture for name, picture in statement.pictures.items()}
    manifest = online.to_xml(_manifest(identifier, list(documents), list(figures)))
    files.write_zip(path, [("imsmanifest.xml", manifest), *documents.items(), *figures.items()])
    return _write_rubrics(quiz, path.with_name(f"{path.stem}-rubrics.html"))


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
        "shuffle_answers": "true",
        "hide_results": "always",
        "available": "false",
    }
    fields = (element(name, value) for name, value in settings.items())
    return element("quiz", *fields, identifier=identifier, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _group(identifier: str, item: Item, statement: online.Statement) -> Element:
    points = element("selection_extension", element("points_per_item", plain(item.points)))
    selection = element("selection_ordering", element("selection", element("selection_number", "1"), points))
    variants = [
        _question(f"{identifier}_{number}", f"{item.id}, variant {number}", question, item.points, statement)
        for number, question in enumerate(item.online, 1)
    ]
    return element("section", selection, *variants, ident=identifier, title=item.id)


def _question(identifier: str, title: str, question: Question, points: float, statement: online.Statement) -> Element:
    feedback = {"general_fb": online.working(question)}  # Canvas tells the kinds of comment by these names
    if online.needs_marker(question):
        kind, text = "essay_question", statement.html(question, partial(online.option_list, question))
        responses, scoring = [_text_box("String")], []
    elif isinstance(question, Choice):
        kind, text = "multiple_choice_question", statement.html(question)
        options = {option: str(number) for number, option in enumerate(question.options(), 1)}
        labels = [element("response_label", _html(to_html(option)), ident=name) for option, name in options.items()]
        responses = [element("response_lid", element("render_choice", *labels), ident=RESPONSE, rcardinality="Single")]
        scoring = [_show(f"{options[wrong]}_fb", _equals(options[wrong])) for wrong in question.mistakes]
        scoring.append(_score(_equals(options[question.answer])))
        feedback |= {f"{options[wrong]}_fb": f"<p>{to_html(why)}</p>" for wrong, why in question.mistakes.items()}
    else:
        if isinstance(question, Sum) and online.is_one_number(question):
            kind, text = "numerical_question", statement.html(question) + HOW_TO_ANSWER
            responses, scoring = [_text_box("Decimal")], [_score(_near(numbers(question.answer)[0]))]
        else:
            kind = "fill_in_multiple_blanks_question"
            text, responses, scoring = _with_blanks(question, statement)
        if mistakes := _usual_mistakes(question):
            feedback["general_incorrect_fb"] = mistakes
            scoring.append(_show("general_incorrect_fb", element("other")))
    metadata = [
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in [("question_type", kind), ("points_possible", plain(points))]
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


def _with_blanks(question: Question, statement: online.Statement) -> tuple[str, list[Element], list[Element]]:
    """Return the text, the blanks and the scoring of a question with several answers."""
    accepted: dict[str, list[str]] = {}

    def blank(texts: list[str]) -> str:
        name = f"blank{len(accepted) + 1}"
        accepted[name] = texts
        return f"[{name}]"

    def blanks(part: Part) -> str:
        if isinstance(part, Sum):
            return online.boxes_in_a_row([blank(spellings(number)) for number in numbers(part.answer)])
        assert isinstance(part, Choice)
        options = online.lettered_options(question, part)
        [letter] = [letter for letter, option in options.items() if option == part.answer]
        return f"{online.option_list(question, part)}<p>Letter: {blank([letter, f'({letter})', f'{letter})'])}</p>"

    text = statement.html(question, blanks)
    if any(isinstance(part, Sum) for part in parts_of(question)):
        text += HOW_TO_FILL_IN
    responses, scoring = [], []
    for position, (name, texts) in enumerate(accepted.items(), 1):
        first, response = 1000 * position, f"response_{name}"
        labels = [element("response_label", _text(each), ident=str(number)) for number, each in enumerate(texts, first)]
        responses.append(element("response_lid", _text(name), element("render_choice", *labels), ident=response))
        share = element("setvar", f"{100 / len(accepted):.2f}", varname="SCORE", action="Add")
        scoring.append(_condition(_equals(str(first), response), share, goes_on=True))
    return text, responses, scoring


def spellings(number: Decimal) -> list[str]:
    """Return the usual ways to type a number within the tolerance, since Canvas compares a blank as text."""
    exact = Fraction(number)
    candidates = [
        number.quantize(Decimal(10) ** -decimals, rounding) + 0
        for decimals in (2, 0, 1, *range(3, MOST_DECIMALS + 1))
        for rounding in (ROUND_HALF_UP, ROUND_DOWN)
    ]
    texts = []
    for near in (f"{candidate:f}" for candidate in candidates if abs(candidate - number) <= MARGIN):
        texts += [near, near.replace(".", ",")]
        if near.startswith(("0.", "-0.")):
            texts.append(near.replace("0.", ".", 1))
    fraction = exact.limit_denominator(1000)
    if abs(fraction - exact) < 10**-online.DECIMALS:
        texts.append(str(fraction))
    return list(dict.fromkeys(texts))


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


def _text(text: str) -> Element:
    return element("material", element("mattext", text, texttype="text/plain"))


def _text_box(kind: str) -> Element:
    box = element("render_fib", element("response_label", ident="answer1"), fibtype=kind)
    return element("response_str", box, ident=RESPONSE, rcardinality="Single")


def _equals(value: str, response: str = RESPONSE) -> Element:
    return element("varequal", value, respident=response)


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


def _write_rubrics(quiz: Quiz, path: Path) -> list[str]:
    """Write the markers' page. It stays out of the package, since Canvas has no field that only a marker sees."""
    sections = [
        f"<h2>Question {number}, variant {variant}</h2><blockquote>{_prompts(question)}</blockquote>"
        + online.marking_guide(question, item.points, _typeset)
        for number, item in enumerate(quiz.items, 1)
        for variant, question in enumerate(item.online, 1)
        if online.needs_marker(question)
    ]
    if not sections:
        path.unlink(missing_ok=True)
        return []
    title = f"{escape(quiz.title)}: rubrics for Canvas"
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
