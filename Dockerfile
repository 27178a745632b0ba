# One image for every service: the command chooses which. docker-compose.yml runs the cluster.

FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
# The build gets the web app's packages and the fonts with npm.
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/node/bin:$PATH SQLX_OFFLINE=true
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --locked --release --package vitae && cp target/release/vitae /vitae

FROM debian:bookworm-slim
# The certificates are for the providers and KMS; curl is for the health checks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group vitae \
    && install -d -o vitae -g vitae -m 0700 /var/lib/vitae
COPY --from=build /vitae /usr/local/bin/vitae
USER vitae
WORKDIR /var/lib/vitae
EXPOSE 8080
ENTRYPOINT ["vitae"]
CMD ["--help"]
