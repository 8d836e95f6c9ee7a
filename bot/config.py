"""The host's settings, from the environment or `.env`. `.env.example` explains each."""

from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

DEFAULT_WAIT_SECONDS = 30.0  # Longer than the largest import holds the database.


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr | None = None
    database_path: Path = Field(default_factory=lambda: user_data_path("club-ladder", appauthor=False) / "ladder.db")
    database_wait_seconds: float = Field(default=DEFAULT_WAIT_SECONDS, ge=0, le=600)
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"
    privacy_url: str | None = Field(default=None, max_length=500)
    publish_folder: Path | None = None
    publish_url: str | None = Field(default=None, max_length=500)
    shard_count: int | None = Field(default=None, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode] = None

    @field_validator("database_path", "publish_folder")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path.expanduser() if path else None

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
