"""/challenge. Its pages are private, so only their member can press them."""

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
    sitting = await reply.ask(challenge.answer, fingerprint, index, ChallengeAnswer(move, question.costs[move]))
    if index < len(sitting.attempt.answers):
        await reply.show(challenge_answer_page(sitting, question, index))
    else:  # A restore or a deletion has taken the earlier answers away.
        await reply.show(await _page(reply, sitting))


@handles(controls.SHARE_CHALLENGE)
async def press_share(reply: Reply, fingerprint: int) -> None:
    sitting = await reply.ask(challenge.share, fingerprint)
    await reply.show(await _page(reply, sitting))
    await reply.send(shared_page(reply.who.name, sitting.attempt), private=False)


@handles(controls.YESTERDAY)
async def press_yesterday(reply: Reply, fingerprint: int) -> None:
    sitting = await reply.ask(challenge.yesterday, fingerprint)
    await reply.show(yesterday_page(sitting, await _questions(sitting), fingerprint))


async def _page(reply: Reply, sitting: ChallengeProgress) -> Page:
    if sitting.attempt.is_finished or sitting.attempt.is_erased:
        board = await reply.without_leavers(
            lambda: reply.ask(challenge.board, sitting.attempt),
            lambda found: [row.user_id for _rank, row in found.rows],
        )
        return result_page(sitting, board)
    return challenge_page(sitting, await _questions(sitting))


async def _questions(sitting: ChallengeProgress) -> tuple[Question, ...]:
    return await asyncio.to_thread(questions.challenge_questions, sitting.challenge.rules, sitting.challenge.seed)
