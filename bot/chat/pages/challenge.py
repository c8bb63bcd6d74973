"""The daily challenge: its questions, a member's result with the board, and yesterday's answers."""

from collections.abc import Sequence
from functools import partial

from bot.casino.coach.challenge import Attempt, ChallengeAnswer, ChallengeBoard, ChallengeProgress
from bot.casino.coach.questions import LENGTH, Question
from bot.chat import controls
from bot.chat.pages.page import Button, Field, Page, Style
from bot.chat.pages.questions import answer_page, given_away, position, question_page
from bot.text import formats
from bot.text.formats import countdown, member_name
from bot.text.game import MOVES
from bot.text.messages import Text, _, joined, layout, lines, ngettext, raw

_NEAR_MISS = 300
"""Three chips in 100."""


def challenge_page(sitting: ChallengeProgress, questions: Sequence[Question]) -> Page:
    index, challenge = len(sitting.attempt.answers), sitting.challenge
    title = _("Challenge · {number} of {all}", number=index + 1, all=LENGTH)
    page = question_page(questions[index], title, partial(controls.ANSWER_CHALLENGE.id, challenge.fingerprint, index))
    page.footer = _("One try · Rules: {rules}", rules=str(challenge.rules))
    if index == 0:
        page.buttons = [*page.buttons, *_yesterday_buttons(sitting)]
    return page


def challenge_answer_page(sitting: ChallengeProgress, question: Question, index: int) -> Page:
    label = _("See my result") if sitting.attempt.is_finished else _("Next")
    onward = Button(label, controls.CHALLENGE.id(sitting.challenge.fingerprint), Style.BLUE)
    return answer_page(question, sitting.attempt.answers[index].move, [onward])


def result_page(sitting: ChallengeProgress, board: ChallengeBoard) -> Page:
    mine = sitting.attempt
    result: Text = _("You had today's try before you deleted your data.")
    buttons = [*_yesterday_buttons(sitting), Button(_("Practice"), controls.PRACTICE.id())]
    if mine.is_finished:
        rank = _("Your rank so far: **{rank}**", rank=board.my_rank) if board.my_rank else None
        result = lines(_result(mine), rank)
        if not mine.is_shared:
            buttons.insert(
                0, Button(_("Share"), controls.SHARE_CHALLENGE.id(sitting.challenge.fingerprint), Style.BLUE)
            )
    rows = [
        layout("`{}` {} · **{}**", f"{rank:>2}", member_name(row.user_id, row.name), given_away(row.cost))
        for rank, row in board.rows
    ]
    return Page(
        lines(result, _("The next one begins {countdown}.", countdown=countdown(board.next_at))),
        _title(mine),
        buttons,
        [Field(_("Today's board"), lines(*rows) if rows else _("Nobody is here yet."))],
    )


def shared_page(name: str, attempt: Attempt) -> Page:
    """It names no card and no move."""
    try_it = Button(_("Try it yourself"), controls.OPEN_COMMAND.id("challenge"), Style.BLUE)
    return Page(_result(attempt), _title(attempt), [try_it], author=name)


def yesterday_page(sitting: ChallengeProgress, questions: Sequence[Question], todays_mark: int) -> Page:
    answers = dict(enumerate(sitting.attempt.answers))
    return Page(
        lines(*(_solution(question, answers.get(index)) for index, question in enumerate(questions))),
        _("Yesterday's answers"),
        [Button(_("Back to today's"), controls.CHALLENGE.id(todays_mark), Style.BLUE)],
        footer=str(sitting.challenge.rules),
    )


def _solution(question: Question, mine: ChallengeAnswer | None) -> Text:
    best = layout("{}: **{}**", position(question), MOVES[question.best].label)
    if mine is None or not mine.cost:
        return joined(" ", [best, raw("✓") if mine else None])
    mistake = _("You chose to {move}: {chips}", move=MOVES[mine.move].name, chips=given_away(mine.cost))
    return lines(best, layout("✗ {}", mistake))


def _title(attempt: Attempt) -> Text:
    return _("Daily challenge · {date}", date=formats.day(attempt.day))


def _result(attempt: Attempt) -> Text:
    right = sum(not answer.cost for answer in attempt.answers)
    score = _("**{right} of {all}** · {chips} per 100 bet", right=right, all=LENGTH, chips=given_away(attempt.cost))
    return lines(
        raw("".join(map(_square, attempt.answers))),
        score if attempt.cost else _("**Perfect!** Nothing given away."),
        ngettext("Streak: {count} day.", "Streak: {count} days in a row.", attempt.streak),
    )


def _square(answer: ChallengeAnswer) -> str:
    if not answer.cost:
        return "🟩"
    return "🟨" if answer.cost < _NEAR_MISS else "⬛"


def _yesterday_buttons(sitting: ChallengeProgress) -> list[Button]:
    return (
        [Button(_("Yesterday"), controls.YESTERDAY.id(sitting.challenge.fingerprint))] if sitting.has_yesterday else []
    )
