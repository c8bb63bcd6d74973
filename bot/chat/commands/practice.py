"""This module handles /practice. Its pages are private, so only their member can press them."""

import asyncio

from bot.casino.coach import grades, practice
from bot.casino.coach.practice import PracticeProgress
from bot.casino.coach.questions import Cell
from bot.chat import controls
from bot.chat.pages.page import Page
from bot.chat.pages.practice import mastery_page, practice_answer_page, practice_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _
from engine import Move

_GRADED_FIRST = 20


@command("practice", _("Drill the best moves, starting with your own mistakes. It is free."))
async def show_practice(reply: Reply) -> None:
    progress = await reply.ask(practice.load)
    if await grades.grade_pending(reply.services.casino, reply.who.casino_id, reply.who.user_id, _GRADED_FIRST):
        progress = await reply.ask(practice.load)
    await reply.send(await _next_page(progress))


@handles(controls.PRACTICE)
async def press_next(reply: Reply) -> None:
    await reply.show(await _next_page(await reply.ask(practice.load)))


@handles(controls.ANSWER_PRACTICE)
async def press_answer(reply: Reply, rules_checksum: int, turn: int, hand: str, upcard: int, move: Move) -> None:
    before = await reply.ask(practice.load)
    if rules_checksum != before.rules_checksum:
        page = await _next_page(before)
        page.content = _("The rules have changed, so that answer did not count.")
        await reply.show(page)
        return
    question = await asyncio.to_thread(before.question, Cell(hand, upcard), turn)
    after = await asyncio.to_thread(before.after, question, move)
    mastered = await asyncio.to_thread(after.mastered)
    has_counted = await reply.ask(practice.keep, turn, after.drills[question.cell], mastered)
    if not has_counted:
        mastered = await asyncio.to_thread((await reply.ask(practice.load)).mastered)
    await reply.show(practice_answer_page(question, move, mastered, has_counted))


@handles(controls.MASTERY)
async def press_mastery(reply: Reply) -> None:
    await reply.show(await asyncio.to_thread(mastery_page, await reply.ask(practice.load)))


async def _next_page(progress: PracticeProgress) -> Page:
    return await asyncio.to_thread(lambda: practice_page(progress, progress.next_question()))
