"""This module handles /challenge. Its pages are private, so only their member can press them."""

import asyncio

from bot.casino.coach import challenge, questions
from bot.casino.coach.challenge import ChallengeProgress
from bot.casino.coach.questions import Question
from bot.chat import controls
from bot.chat.pages.challenge import challenge_answer_page, challenge_page, result_page, shared_page, yesterday_page
from bot.chat.pages.page import Page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.model import ChallengeAnswer
from bot.text.messages import _
from engine import Move


@command("challenge", _("Find the best move in today's ten hands, the same for everyone here. It is free."))
async def show_challenge(reply: Reply) -> None:
    await reply.send(await _page(reply, await reply.ask(challenge.begin)))


@handles(controls.CHALLENGE)
async def press_next(reply: Reply, fingerprint: int) -> None:
    await reply.show(await _page(reply, await reply.ask(challenge.resume, fingerprint)))


@handles(controls.ANSWER_CHALLENGE)
async def press_answer(reply: Reply, fingerprint: int, index: int, move: Move) -> None:
    question = (await _questions(await reply.ask(challenge.resume, fingerprint)))[index]
    progress = await reply.ask(challenge.answer, fingerprint, index, ChallengeAnswer(move, question.costs[move]))
    if index < len(progress.attempt.answers):
        await reply.show(challenge_answer_page(progress, question, index))
    else:  # A restore or a deletion has taken the earlier answers away.
        await reply.show(await _page(reply, progress))


@handles(controls.SHARE_CHALLENGE)
async def press_share(reply: Reply, fingerprint: int) -> None:
    progress = await reply.ask(challenge.share, fingerprint)
    await reply.show(await _page(reply, progress))
    await reply.send(shared_page(reply.who.name, progress.attempt), private=False)


@handles(controls.YESTERDAY)
async def press_yesterday(reply: Reply, fingerprint: int) -> None:
    progress = await reply.ask(challenge.yesterday, fingerprint)
    await reply.show(yesterday_page(progress, await _questions(progress), fingerprint))


async def _page(reply: Reply, progress: ChallengeProgress) -> Page:
    """Return the member's next question, or their result if they have had their try."""
    if progress.attempt.is_finished or progress.attempt.is_erased:
        board = await reply.without_leavers(
            lambda: reply.ask(challenge.board, progress.attempt),
            lambda found: [row.user_id for _rank, row in found.rows or ()],
        )
        return result_page(progress, board)
    return challenge_page(progress, await _questions(progress))


async def _questions(progress: ChallengeProgress) -> tuple[Question, ...]:
    return await asyncio.to_thread(questions.challenge_questions, progress.challenge.rules, progress.challenge.seed)
