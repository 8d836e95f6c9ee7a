"""Finding the messages and notices that Discord has refused, and marking them to be tried again.

Both go straight to the server's file. A write through a runner would spend the server's quota, and create its row.
"""

from sqlite3 import Connection

from bot.storage import messages, outbox
from bot.storage.database import Database
from bot.storage.messages import Message


async def find_blocked(database: Database, server_id: int, used_channel: int | None) -> tuple[list[Message], list[int]]:
    """Returns the blocked messages, and the ids of the blocked notices.

    With a `used_channel`, the messages are those of any channel that wait to be posted, and the notices are its own.
    """

    def read(db: Connection) -> tuple[list[Message], list[int]]:
        found = (messages.unposted if used_channel else messages.out_of_reach)(db, server_id)
        return [message for message in found if message.is_blocked], outbox.blocked(db, server_id, used_channel)

    return await database.of(server_id).read(read)


async def unblock(database: Database, server_id: int, blocked: list[Message], notice_ids: list[int]) -> None:
    def write(db: Connection) -> None:
        messages.retry(db, blocked)
        outbox.unblock(db, notice_ids)

    await database.of(server_id).write(write)
