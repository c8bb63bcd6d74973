"""This module handles /fair, and the buttons that set a seed, retire a shoe or fetch a receipt."""

from bot.casino.play import fairness
from bot.chat import controls
from bot.chat.pages.fairness import explanation_page, fairness_page, receipt_page, seed_form
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _


@command("fair", _("Check that the shuffles are fair, and set your own seed."))
async def fair(reply: Reply) -> None:
    await reply.send(fairness_page(await reply.ask(fairness.show)))


@handles(controls.EXPLAIN_FAIRNESS)
async def press_explain(reply: Reply) -> None:
    await reply.send(explanation_page())


@handles(controls.ASK_SEED)
async def press_set_seed(reply: Reply, shoe_id: int) -> None:
    await reply.open_form(seed_form(shoe_id))


@handles(controls.SEED)
async def submit_seed(reply: Reply, shoe_id: int, seed: str = "") -> None:
    await reply.show(fairness_page(await reply.ask(fairness.set_seed, shoe_id, seed)))


@handles(controls.RETIRE)
async def press_retire(reply: Reply, shoe_id: int) -> None:
    await reply.show(fairness_page(await reply.ask(fairness.retire, shoe_id)))


@handles(controls.RECEIPT)
async def press_receipt(reply: Reply, shoe_id: int) -> None:
    await reply.send(receipt_page(await reply.ask(fairness.receipt, shoe_id)))
