"""This module builds the pages of /practice: its questions, and the chart of what a member has mastered."""

from functools import partial

from bot.casino.coach import questions
from bot.casino.coach.practice import MASTERED, PracticeProgress
from bot.casino.coach.questions import Question
from bot.chat import controls
from bot.chat.pages.page import Button, Page, Style
from bot.chat.pages.questions import answer_page, question_page
from bot.picture.chart import Stage, draw_mastery
from bot.text.chart import caveat
from bot.text.messages import _, lines, ngettext
from engine import Move


def practice_page(progress: PracticeProgress, question: Question) -> Page:
    """Ask a practice question, and say so if the member has got it wrong before."""
    cell = question.cell
    control_id = partial(controls.ANSWER_PRACTICE.id, progress.rules_checksum, progress.turn, cell.hand, cell.upcard)
    page = question_page(question, _("Practice"), control_id)
    page.footer = _("Rules: {rules}", rules=str(progress.rules))
    if progress.has_new_mistake(cell):
        page.footer = _("You got this one wrong in play.")
    elif progress.in_a_row(cell) == 0:
        page.footer = _("You missed this one last time.")
    return page


def practice_answer_page(question: Question, chosen: Move, mastered: int, has_counted: bool) -> Page:
    """Show how good the chosen move was. `has_counted` is false for a second answer to one question."""
    chart = Button(_("My chart · {mastered}", mastered=mastered), controls.MASTERY.id())
    page = answer_page(question, chosen, [Button(_("Next"), controls.PRACTICE.id(), Style.BLUE), chart])
    if not has_counted:
        page.footer = _("Only your first answer counts.")
    return page


def mastery_page(progress: PracticeProgress) -> Page:
    """Show the strategy chart as far as the member has mastered it."""
    codes = questions.codes(progress.rules)
    stages = {cell: _stage(progress.in_a_row(cell)) for cell in codes}
    title = _("{mastered} of {all} mastered", mastered=progress.mastered(), all=len(codes))
    rule = ngettext(
        "{count} right answer in a row masters a cell.", "{count} right answers in a row master a cell.", MASTERED
    )
    cells = [(cell.hand, codes[cell], stage) for cell, stage in stages.items()]
    return Page(
        lines(rule, caveat(progress.rules)),
        title,
        [Button(_("Go on practising"), controls.PRACTICE.id(), Style.BLUE)],
        picture=partial(draw_mastery, cells=cells, title=title),
        leads_with_picture=True,
    )


def _stage(in_a_row: int | None) -> Stage:
    if in_a_row is None:
        return Stage.UNTRIED
    if in_a_row == 0:
        return Stage.MISSED
    return Stage.MASTERED if in_a_row >= MASTERED else Stage.LEARNING
