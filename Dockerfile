FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY bot bot
RUN python -m venv /opt/club-ladder \
    && /opt/club-ladder/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home ladder && install -d -o ladder -g ladder /data
COPY --from=build /opt/club-ladder /opt/club-ladder
ENV PATH=/opt/club-ladder/bin:$PATH DATABASE_PATH=/data/ladder.db PYTHONUNBUFFERED=1
USER ladder
WORKDIR /data
VOLUME /data
ENTRYPOINT ["club-ladder"]
CMD ["run"]
