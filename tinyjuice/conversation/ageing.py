"""One ageing from start to end: the choice, the stubs, whether it pays, and the store."""

import contextlib
from collections.abc import Iterable, Sequence

from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.conversation import choice, drafts, stubs
from tinyjuice.conversation.choice import Part, Piece
from tinyjuice.conversation.drafts import Stub
from tinyjuice.conversation.exchanges import Exchange, paired
from tinyjuice.conversation.model import Agent, Message, Moment, Outcome, texts_of, with_strings
from tinyjuice.engine import faults, originals, repeats
from tinyjuice.policies import settings
from tinyjuice.storage import ledger
from tinyjuice.view import tokens

# The least share of a conversation that must be freed. Ageing drops the model's reasoning, so a
# cold cache is not reason enough, and after a small gain the summary would soon be due again.
_LEAST_SHARE = {Moment.ASKED: 0.0, Moment.COLD: 0.1, Moment.FULL: 0.3}
_LEAST_TOKENS = {Moment.ASKED: 1, Moment.COLD: 5_000, Moment.FULL: 5_000}


def age(
    messages: Sequence[Message],
    agent: Agent,
    moment: Moment = Moment.ASKED,
    sent_tokens: int | None = None,
) -> Outcome:
    """Stubs for what is old, with their originals on disk. On any fault there are none.

    `sent_tokens` is the size of a request by the host's own count.
    """
    try:
        return _age(messages, agent, Moment(moment), sent_tokens)
    except Exception as error:
        is_disk = isinstance(error, OSError)
        reason = (Reason.STORE_FAILED if is_disk else Reason.FAULT).detailed(type(error).__name__)
        faults.record(agent.host, reason, agent.cwd)
        why = f"the originals could not be stored ({error})" if is_disk else f"a {reason}"
        return _nothing(why)


def forecast(messages: Sequence[Message], agent: Agent, sent_tokens: int | None = None) -> Outcome:
    """What ageing now would free. It stores nothing, so it gives no stubs."""
    with contextlib.suppress(Exception):
        if not _obstacle(settings.load(agent.cwd), agent, Moment.ASKED):
            return _weighed(plan(messages, agent), messages, sent_tokens)
    return _nothing("it is not possible here")


def is_automatic(cwd: str | None) -> bool:
    return settings.load(cwd).ages


def renew(texts: Iterable[str]) -> None:
    """Keep the originals of the stubs in these texts for as long again."""
    originals.renew(stubs.tokens_in(texts))


def is_enough(moment: Moment, freed: int, size: int) -> bool:
    return freed >= max(_LEAST_TOKENS[moment], _LEAST_SHARE[moment] * size)


def plan(messages: Sequence[Message], agent: Agent, renews: bool = True) -> list[Stub]:
    """The stubs that ageing would make. It stores nothing, but renews earlier stubs' originals."""
    allowance = originals.Allowance(stubs.tokens_in(texts_of(messages)) if renews else ())

    def may_store(piece: Piece) -> bool:
        return allowance.admits(_call(piece.exchange, piece.text), piece.exchange.files)

    references = choice.References(
        originals.names_referred_to,
        lambda name, exchange: repeats.could_name(name, _call(exchange, exchange.result.text)),
    )
    pieces = choice.choose(paired(messages, agent), agent.ages_writes, may_store, references)
    return drafts.stubs_for(pieces, messages, agent)


def changes(written: Iterable[tuple[Piece, str]], outcome: Outcome) -> Outcome:
    """`outcome` with each piece's stub in its place."""
    results, strings, calls = {}, dict[str, dict[str, str]](), {}
    for piece, text in written:
        call = piece.exchange.call
        if piece.part is Part.RESULT:
            results[call.id] = text
        else:
            strings.setdefault(call.id, {})[piece.text], calls[call.id] = text, call
    arguments = {id: with_strings(call.arguments, strings[id]) for id, call in calls.items()}
    return outcome.replace(results=results, arguments=arguments)


def _age(messages: Sequence[Message], agent: Agent, moment: Moment, sent: int | None) -> Outcome:
    in_force = settings.load(agent.cwd)
    if why := _obstacle(in_force, agent, moment):
        renew(texts_of(messages))
        return _nothing(why)
    planned = plan(messages, agent)
    outcome = _weighed(planned, messages, sent)
    if not planned or outcome.freed <= 0:
        return _nothing("there are no old results that could go").replace(size=outcome.size)
    if not is_enough(moment, outcome.freed, outcome.size):
        why = f"it would free only about {outcome.freed:,} of {outcome.size:,} tokens"
        return _nothing(why).replace(size=outcome.size)

    copied = [stub for stub in planned if stub.needs_copy]
    viewed = [stub.original.token for stub in planned if stub.original]
    originals.renew(viewed)
    copies = originals.keep_all([stub.piece.text for stub in copied], viewed, agent.session)
    token_of = dict(zip(map(id, copied), copies, strict=True))
    written = [(stub.piece, stub.text(agent, token_of.get(id(stub), ""))) for stub in planned]
    if in_force.values.ledger:
        ledger.record_ageing(agent.host, outcome.size, outcome.freed, [*copies, *viewed])
    count = len({stub.piece.exchange.call.id for stub in planned})
    message = (
        f"Aged {count:,} old tool call{'s' * (count != 1)} and freed about {outcome.freed:,} of"
        f" {outcome.size:,} tokens ({outcome.freed / outcome.size:.0%}); it can all be retrieved."
    )
    return changes(written, outcome.replace(message=message))


def _obstacle(in_force: settings.Settings, agent: Agent, moment: Moment) -> str | None:
    if in_force.problems:
        return "the policy is broken; `tinyjuice verify` says how"
    if in_force.turned_off_by:
        return "tinyjuice is off"
    if not in_force.values.ccr_enabled:
        return "the policy stores no originals"
    if not agent.can_retrieve:
        return "this agent could not retrieve the originals"
    if moment is not Moment.ASKED and not in_force.ages:
        return "`ageing` is off in the policy"
    return None


def _weighed(planned: Sequence[Stub], messages: Sequence[Message], sent: int | None) -> Outcome:
    freed = sum(stub.freed for stub in planned)
    known = {stub.piece.text: stub.tokens_before for stub in planned}
    counts = (known.get(text) or tokens.estimate(text) for text in texts_of(messages) if text)
    # `freed` is our estimate, so against a lower count from the host its share would be too high.
    size = max(sent or 0, sum(counts), 1)
    message = f"Ageing would free about {freed:,} of {size:,} tokens."
    is_worthwhile = is_enough(Moment.COLD, freed, size)
    return Outcome(message, freed=freed, size=size, is_worthwhile=is_worthwhile)


def _nothing(why: str) -> Outcome:
    return Outcome(f"Nothing was aged: {why}.")


def _call(exchange: Exchange, output: str) -> ToolCall:
    return exchange.described.replace(output=output, exit_code=exchange.result.exit_code)
