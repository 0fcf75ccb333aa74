# The extension is built with the development dependencies, which the server does not need.
FROM oven/bun:1.5.0 AS extension
WORKDIR /app
COPY package.json bun.lock bunfig.toml tsconfig.json ./
RUN bun install --frozen-lockfile --ignore-scripts
COPY src src
COPY clients/extension clients/extension
RUN bun run build:extension

FROM debian:bookworm-slim

COPY --from=oven/bun:1.5.0 /usr/local/bin/bun /usr/local/bin/bun

RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bubblewrap ca-certificates chromium-headless-shell chromium-sandbox \
    fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --create-home --uid 1000 legwork \
  && install -d -o legwork -g legwork /data

WORKDIR /app
COPY package.json bun.lock bunfig.toml tsconfig.json ./
RUN bun install --production --frozen-lockfile --ignore-scripts && rm -rf /root/.bun
COPY migrations migrations
COPY src src
COPY --from=extension /app/dist/extension/*.zip dist/extension/

# Chrome's sandbox needs user namespaces: run the image with --security-opt seccomp=seccomp.json.
# The code stays root's, so the server and its browsers can write only to /data, /tmp and their home.
USER legwork
ENV HOST=0.0.0.0 PORT=3000 DATA_DIR=/data NODE_ENV=production
VOLUME /data
EXPOSE 3000

HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
  CMD ["env", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "bun", "-e", "process.exit((await fetch(`http://127.0.0.1:${process.env.PORT}/api/v1/health`)).ok ? 0 : 1)"]

# tini passes signals on, and reaps the processes that a killed Chrome leaves.
ENTRYPOINT ["tini", "--", "bun", "src/main.ts"]
CMD ["serve"]
