"""The host's settings, from the environment or `.env`. `.env.example` explains each."""

import re
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

DEFAULT_WAIT_SECONDS = 120.0  # Several times the longest import from the command line.


class Limits(BaseModel):
    """What one server may hold and use. What it holds already is never refused."""

    max_matches: int = Field(default=500_000, ge=1)
    max_players: int = Field(default=20_000, ge=1)
    max_seasons: int = Field(default=5000, ge=1)
    max_events: int = Field(default=5000, ge=1)
    max_ladders: int = Field(default=25, ge=1)
    max_held_mb: int = Field(default=70, ge=1)  # One file of the largest size, as it is held.
    max_daily_writes: int = Field(default=50_000, ge=1)
    slow_seconds: float = Field(default=60, gt=0)


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = None
    database_path: Path = Field(default_factory=lambda: user_data_path("club-ladder", appauthor=False) / "ladder.db")
    database_wait_seconds: float = Field(default=DEFAULT_WAIT_SECONDS, ge=0, le=600)
    lichess_url: str = "https://lichess.org"
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    privacy_url: str | None = Field(default=None, max_length=500)
    publish_folder: Path | None = None
    publish_url: str | None = Field(default=None, max_length=500)
    shard_count: int | None = Field(default=None, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    workers: int = Field(default=4, ge=1)
    worker_mb: int = Field(default=1024, ge=256)

    @cached_property
    def limits(self) -> Limits:
        """Apart from the rest, so that the token does not travel with them."""
        return Limits(**self.model_dump(include=set(Limits.model_fields)))

    @field_validator("database_path", "publish_folder")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path.expanduser() if path else None

    @field_validator("lichess_url")
    @classmethod
    def _check_address(cls, value: str) -> str:
        if value.lower() != "off" and not re.fullmatch(r"https?://[^\s/?#@()]+(/[^\s?#()]*)?", value):
            raise ValueError("it must be an address like https://lichess.org, or off")
        return value.rstrip("/")

    @property
    def has_lichess(self) -> bool:
        return self.lichess_url.lower() != "off"

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.split(",") if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        if any(shard not in range(self.shard_count or 0) for shard in self.shard_ids or ()):
            raise ValueError("SHARD_IDS needs SHARD_COUNT, and each id must be below it")
        return self

    def serves(self, server_id: int) -> bool:
        """Whether Discord sends this server to this process's shards."""
        return not (self.shard_ids and self.shard_count) or (server_id >> 22) % self.shard_count in self.shard_ids
