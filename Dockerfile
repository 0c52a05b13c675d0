FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node /data
RUN --mount=from=build,source=/tmp,target=/packed npm install --global /packed/codegloss-*.tgz && npm cache clean --force

USER node
WORKDIR /data
VOLUME /data
ENV HOST=0.0.0.0 CODEGLOSS_CACHE_DIR=/data
EXPOSE 3000
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/healthz`).then((r) => process.exit(+!r.ok))"]
# tini reaps what a killed review leaves.
ENTRYPOINT ["tini", "--", "codegloss"]
CMD ["serve"]
