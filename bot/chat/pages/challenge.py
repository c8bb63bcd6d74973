"""This module builds the daily challenge's pages: its questions, a member's result, and yesterday's answers."""

from collections.abc import Sequence
from functools import partial

from bot.casino.coach.challenge import ChallengeBoard, ChallengeProgress
from bot.casino.coach.questions import Question
from bot.chat import controls
from bot.chat.pages.page import Button, Field, Page, Style
from bot.chat.pages.questions import answer_page, position, question_page
from bot.model import CHALLENGE_LENGTH, Attempt, ChallengeAnswer
from bot.text import formats
from bot.text.formats import countdown, member_name
from bot.text.game import MOVES
from bot.text.messages import Text, _, joined, layout, lines, ngettext, raw

TIE_BREAK = _("In a tie, the cheaper mistakes rank higher.")

_NEAR_MISS = 300
"""A mistake that costs less than this, in hundredths of a chip per 100 bet, gets a yellow square."""


def challenge_page(progress: ChallengeProgress, questions: Sequence[Question]) -> Page:
    """Ask the first question that the member has not answered."""
    index, challenge = len(progress.attempt.answers), progress.challenge
    title = _("Challenge · {number} of {all}", number=index + 1, all=CHALLENGE_LENGTH)
    page = question_page(questions[index], title, partial(controls.ANSWER_CHALLENGE.id, challenge.fingerprint, index))
    page.footer = _("One try · Rules: {rules}", rules=str(challenge.rules))
    if index == 0:
        page.buttons = [*page.buttons, *_yesterday_buttons(progress)]
    return page


def challenge_answer_page(progress: ChallengeProgress, question: Question, index: int) -> Page:
    """Show how good the member's answer to question `index` was."""
    label = _("See my result") if progress.attempt.is_finished else _("Next")
    onward = Button(label, controls.CHALLENGE.id(progress.challenge.fingerprint), Style.BLUE)
    return answer_page(question, progress.attempt.answers[index].move, [onward])


def result_page(progress: ChallengeProgress, board: ChallengeBoard) -> Page:
    """Show the member's result beside today's leaderboard."""
    mine = progress.attempt
    result: Text = _("You had today's try before you deleted your data.")
    buttons = [*_yesterday_buttons(progress), Button(_("Practice"), controls.PRACTICE.id())]
    if mine.is_finished:
        rank = _("Your rank so far: **{rank}**", rank=board.my_rank) if board.my_rank else None
        result = lines(_result(mine), rank)
        if not mine.is_shared:
            buttons.insert(
                0, Button(_("Share"), controls.SHARE_CHALLENGE.id(progress.challenge.fingerprint), Style.BLUE)
            )
    rows = [
        layout("`{}` {} · **{}**", f"{rank:>2}", member_name(row.user_id, row.name), challenge_score(row.right))
        for rank, row in board.rows or ()
    ]
    return Page(
        lines(result, _("The next one begins {countdown}.", countdown=countdown(board.next_at))),
        _title(mine),
        buttons,
        [] if board.rows is None else [Field(_("Today's board"), lines(*rows) if rows else _("Nobody is here yet."))],
        footer=TIE_BREAK if len(rows) > 1 else None,
    )


def shared_page(name: str, attempt: Attempt) -> Page:
    """Show a member's result to the channel. It names no card and no move, so it spoils nothing."""
    try_it = Button(_("Try it yourself"), controls.OPEN_COMMAND.id("challenge"), Style.BLUE)
    return Page(_result(attempt), _title(attempt), [try_it], author=name)


def yesterday_page(progress: ChallengeProgress, questions: Sequence[Question], todays_fingerprint: int) -> Page:
    """List yesterday's questions with their best moves, and the member's mistakes."""
    answers = dict(enumerate(progress.attempt.answers))
    return Page(
        lines(*(_solution(question, answers.get(index)) for index, question in enumerate(questions))),
        _("Yesterday's answers"),
        [Button(_("Back to today's"), controls.CHALLENGE.id(todays_fingerprint), Style.BLUE)],
        footer=str(progress.challenge.rules),
    )


def challenge_score(right: int) -> Text:
    """Return a number of right answers as a score, such as 8/10."""
    return layout("{}/{}", right, CHALLENGE_LENGTH)


def _solution(question: Question, mine: ChallengeAnswer | None) -> Text:
    best = MOVES[question.best].label
    if mine is None:
        return layout("{}: **{}**", position(question), best)
    if mine.cost:
        return layout("✗ {}: ~~{}~~ → **{}**", position(question), MOVES[mine.move].label, best)
    return layout("✓ {}: **{}**", position(question), MOVES[mine.move].label)


def _title(attempt: Attempt) -> Text:
    return _("Daily challenge · {date}", date=formats.day(attempt.day))


def _result(attempt: Attempt) -> Text:
    score = layout("**{}**", challenge_score(attempt.right))
    return lines(
        joined(" ", [score, None if attempt.cost else _("Perfect!")]),
        raw("".join(map(_square, attempt.answers))),
        ngettext("Streak: {count} day.", "Streak: {count} days in a row.", attempt.streak),
    )


def _square(answer: ChallengeAnswer) -> str:
    if not answer.cost:
        return "🟩"
    return "🟨" if answer.cost < _NEAR_MISS else "⬛"


def _yesterday_buttons(progress: ChallengeProgress) -> list[Button]:
    return (
        [Button(_("Yesterday"), controls.YESTERDAY.id(progress.challenge.fingerprint))]
        if progress.has_yesterday
        else []
    )
