FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
# The package's own files, with the versions in the lock file and no dependency's install script.
RUN npm ci && npm pack --pack-destination /tmp \
  && mkdir /package && tar --extract --file /tmp/codegloss-*.tgz --directory /package --strip-components 1 \
  && cp package-lock.json /package && npm ci --prefix /package --omit dev --ignore-scripts

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group root --mode 770 /data
COPY --from=build /package /opt/codegloss
RUN chmod +x /opt/codegloss/dist/src/cli/main.js && ln --symbolic /opt/codegloss/dist/src/cli/main.js /usr/local/bin/codegloss

# By number, since Kubernetes cannot tell from a name that it is not root. It is the user `node`.
USER 1000
WORKDIR /data
VOLUME /data
ENV HOST=0.0.0.0 CODEGLOSS_CACHE_DIR=/data
EXPOSE 3000
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/healthz`).then((r) => process.exit(+!r.ok))"]
# tini reaps what a killed review leaves.
ENTRYPOINT ["tini", "--", "codegloss"]
CMD ["serve"]
