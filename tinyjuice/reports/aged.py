"""A recorded conversation as it would be had it been aged, and what the agent would then lack."""

from tinyjuice.adapters import payloads
from tinyjuice.adapters.command import Flags
from tinyjuice.conversation import Agent, Call, Message, Moment, Outcome, Result, ageing
from tinyjuice.conversation.drafts import Stub
from tinyjuice.conversation.exchanges import Kind, describe
from tinyjuice.conversation.model import texts_of
from tinyjuice.reports import names
from tinyjuice.reports.transcripts.events import Heard, Returned, Said, typed_in


class AgedConversation:
    def __init__(self) -> None:
        self._messages: list[Message] = []
        self._turn: list[Heard | Said | Returned] = []
        self._cwd: str | None = None
        # For each name and file that the model has lost, the stub that replaced it.
        self._names: dict[str, Stub] = {}
        self._files: dict[str, Stub] = {}
        self._fetched: set[str] = set()

    def add(self, event: Heard | Said | Returned) -> None:
        self._turn.append(event)

    def close_turn(self) -> list[int]:
        """Ends one reply with its results. Returns the size of each aged text that it needed."""
        events, self._turn = self._turn, []
        returned = [event for event in events if isinstance(event, Returned)]
        ids = [f"{len(self._messages)}.{at}" for at in range(len(returned))]
        calls = [
            Call(id, one.call.tool, one.arguments) for id, one in zip(ids, returned, strict=True)
        ]
        results = [
            Result(id, one.shown, one.is_error, one.is_text, one.call.exit_code)
            for id, one in zip(ids, returned, strict=True)
        ]
        said, heard = (
            "\n".join(event.text for event in events if isinstance(event, kind))
            for kind in (Said, Heard)
        )
        self._cwd = returned[-1].call.cwd if returned else self._cwd
        self._messages += [Message("assistant", said, calls), Message("user", heard, (), results)]
        if not (self._names or self._files):
            return []
        needed = [stub.tokens_before for call in calls if (stub := self._needed_by(call))]
        for text in texts_of(self._messages[-2:]):
            for name in names.found_in(text):
                self._names.pop(name, None)
        return needed

    def age(self, moment: Moment, size: int) -> int:
        """Ages the closed turns if that frees enough, and returns the tokens freed."""
        agent = self._agent()
        stubs = ageing.plan(self._messages, agent, renews=False)
        freed = sum(stub.freed for stub in stubs)
        if not ageing.is_enough(moment, freed, size):
            return 0
        if moment is Moment.COLD:  # the other moments are weighed only at a conversation's end
            self._apply(
                ageing.changes(((one.piece, one.text(agent)) for one in stubs), Outcome(""))
            )
            for stub in stubs:
                self._names |= dict.fromkeys(names.found_in(stub.piece.text), stub)
                self._files |= dict.fromkeys(stub.piece.exchange.files, stub)
            for name in names.found_in("\n".join(texts_of(self._messages))):
                self._names.pop(name, None)
        return freed

    def _agent(self) -> Agent:
        return Agent(
            "replay",
            lambda tool, inputs: payloads.tool_call("replay", tool, inputs, self._cwd, Flags()),
            ages_writes=True,
        )

    def _apply(self, outcome: Outcome) -> None:
        self._messages = [
            message.replace(
                calls=[
                    call.replace(arguments=outcome.arguments.get(call.id, call.arguments))
                    for call in message.calls
                ],
                results=[
                    result.replace(text=outcome.results.get(result.id, result.text))
                    for result in message.results
                ],
            )
            for message in self._messages
        ]

    def _needed_by(self, call: Call) -> Stub | None:
        """The aged text that a call drew on: the file that it changes, or a name that it types."""
        _, kind, files = describe(call.tool, call.arguments, self._agent())
        # A read gives the model the file back.
        of_files = [self._files.pop(file) for file in files if file in self._files]
        typed = sorted(names.found_in(typed_in(call.arguments)) & self._names.keys())
        changed = of_files if kind is Kind.WRITE else []
        for stub in changed + [self._names[name] for name in typed]:
            if stub.piece.text not in self._fetched:
                self._fetched.add(stub.piece.text)
                return stub
        return None
