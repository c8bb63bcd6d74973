# docs/hosting.md says how to use this.
services:
  bot:
    build: .
    env_file: .env
    volumes:
      - data:/data
    restart: unless-stopped # Safe: a token that Discord refused is tried only once an hour.
    logging:
      driver: local # It rotates, which Docker's default does not.

volumes:
  data:
    name: blackjack # Else it is named after this folder, and a renamed folder would start an empty casino.
