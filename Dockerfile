FROM python:3.13-slim

COPY pyproject.toml README.md LICENSE /source/
COPY engine /source/engine
COPY bot /source/bot
RUN pip install --no-cache-dir /source \
    && rm -r /source \
    && useradd --uid 10001 --home-dir /data --create-home blackjack

USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=20s --start-period=2m CMD ["blackjack", "health"]
# Any restart policy is safe: the bot asks Discord how many logins it has left, and waits when they run low.
ENTRYPOINT ["blackjack"]
CMD ["run"]
