# From the repository's root:
#   docker build -f docker/Dockerfile -t rubble-server .
#   docker build -f docker/Dockerfile -t rubble-bots --target bots .

FROM debian:bookworm-slim AS web-build
WORKDIR /src
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY run .
RUN ./run deps web && apt-get install --yes --no-install-recommends ca-certificates
COPY . .
RUN ./run web

FROM debian:bookworm-slim AS server-build
WORKDIR /src
COPY run .
RUN ./run deps server && apt-get install --yes --no-install-recommends dpkg-dev file
COPY . .
COPY --from=web-build /src/build build
RUN cmake -B build -G Ninja -DRUBBLE_BUILD_CLIENT=OFF -DRUBBLE_BUILD_TESTS=OFF \
    && cmake --build build --target package

FROM debian:bookworm-slim AS client-build
WORKDIR /src
COPY run .
RUN ./run deps client && apt-get install --yes --no-install-recommends dpkg-dev file
COPY . .
RUN cmake -B build -G Ninja -DRUBBLE_BUILD_SERVER=OFF -DRUBBLE_BUILD_TESTS=OFF \
    && cmake --build build --target package

FROM debian:bookworm-slim AS bots
COPY --from=client-build /src/build/rubble-client_*.deb /tmp/
RUN apt-get update && apt-get install --yes --no-install-recommends /tmp/rubble-client_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
USER 10001:10001
ENTRYPOINT ["rubble-client", "--headless", "--bot"]

FROM debian:bookworm-slim AS server
COPY --from=server-build /src/build/rubble-server_*.deb /tmp/
RUN apt-get update && apt-get install --yes --no-install-recommends /tmp/rubble-server_*.deb ca-certificates \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && groupadd --gid 10001 rubble \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/rubble --shell /usr/sbin/nologin rubble \
    && install --directory --owner rubble --group rubble /var/lib/rubble
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/rubble
# On loopback, for the health check. Set RUBBLE_HTTP=0.0.0.0:7780 to reach it from outside. It is not 8080,
# which Agones's sidecar needs in a pod.
ENV RUBBLE_HTTP=:7780
# The second is for browsers, with RUBBLE_WEB=:8000.
EXPOSE 7777/udp 8000/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["rubble-server", "--probe"]
ENTRYPOINT ["rubble-server"]
