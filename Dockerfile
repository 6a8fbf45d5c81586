FROM node:22.20.0-bookworm-slim AS base
WORKDIR /app

FROM base AS build
COPY . .
RUN node scripts/ensure-ready.js && npm prune --omit=dev --ignore-scripts

FROM base AS server
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 CRAWLBOOK_DATA_DIR=/data
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY bin bin
COPY sql sql
# Compose mounts the worker's volume at /worker, and a new volume takes the owner of the folder that it covers.
RUN install --directory --owner node --group node /data /worker
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "bin/crawlbook.js"]
CMD ["serve"]

FROM server AS worker
USER root
# yt-dlp is not pinned: the platforms change, and old releases stop working.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates ffmpeg python3-venv \
  && rm -rf /var/lib/apt/lists/* \
  && python3 -m venv /opt/yt-dlp \
  && /opt/yt-dlp/bin/pip install --no-cache-dir "yt-dlp[default,curl-cffi]" \
  && ln -s /opt/yt-dlp/bin/yt-dlp /usr/local/bin/yt-dlp
USER node
HEALTHCHECK NONE
CMD ["worker"]

FROM server AS sampler
USER root
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates chromium \
  && rm -rf /var/lib/apt/lists/*
USER node
ENV PORT=3100
# Node looks up names on half of these threads. A few dead name servers would otherwise hold up every site.
ENV UV_THREADPOOL_SIZE=64
EXPOSE 3100
CMD ["sampler", "serve"]

# The last stage is what a plain `docker build` makes.
FROM server
