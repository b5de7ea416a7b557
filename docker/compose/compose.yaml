# docker compose -f docker/compose/compose.yaml up
# Join with `rubble-client localhost:7777`, or a browser on localhost:8000. The status page is on localhost:8080, and
# Prometheus on localhost:9090.
name: rubble

services:
  server:
    build: {context: ../.., dockerfile: docker/Dockerfile, target: server}
    environment:
      RUBBLE_BAN_FILE: /var/lib/rubble/bans.json
      RUBBLE_DRAIN: "60"
      RUBBLE_HTTP: 0.0.0.0:8080
      RUBBLE_KEY_FILE: /var/lib/rubble/server.key
      RUBBLE_RECORD_DIR: /var/lib/rubble/recordings
      RUBBLE_RECORD_QUOTA: "1000"
      RUBBLE_SAVE: /var/lib/rubble/world.rubble
      RUBBLE_WEB: ":8000"
    # More than the drain and the 20 s that the server may take after it.
    stop_grace_period: 85s
    ports: ["7777:7777/udp", "8000:8000",  "127.0.0.1:8080:8080"]
    volumes: ["state:/var/lib/rubble"]
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  bots:
    build: {context: ../.., dockerfile: docker/Dockerfile, target: bots}
    command: ["server:7777"]
    deploy: {replicas: 3}
    depends_on:
      server: {condition: service_healthy}
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.42.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus.yml:/etc/prometheus/prometheus.yml:ro"]

volumes:
  state:
