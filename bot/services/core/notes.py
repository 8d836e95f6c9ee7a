"""Side effects of a use case that its reply must mention.

Code far below a use case notes them on the Context, so that they need not be returned through every caller.
"""

from typing import Literal, NamedTuple

Topic = Literal[
    "unretired player",
    "ended event",
    "lost board",
    "changed bracket",
    "outdated bracket",
    "positions",
    "seats",
    "season podium",
]


class Note(NamedTuple):
    topic: Topic
    subject_id: int  # The player, the match, the event or the season that it is about.
    text: str


class Notes:
    def __init__(self) -> None:
        self._notes: dict[tuple[Topic, int], Note] = {}

    def put(self, topic: Topic, subject_id: int, text: str) -> None:
        """Adds a note, in place of any earlier one on that topic about the same subject."""
        self._notes[topic, subject_id] = Note(topic, subject_id, text)

    def drop(self, topic: Topic, subject_id: int) -> None:
        self._notes.pop((topic, subject_id), None)

    def on(self, topic: Topic) -> list[Note]:
        return [note for note in self._notes.values() if note.topic == topic]

    def texts(self, topic: Topic) -> list[str]:
        return [note.text for note in self.on(topic)]
