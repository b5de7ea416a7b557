# For compose.yaml, where the game server's host is named "server".
global:
  scrape_interval: 5s

scrape_configs:
  - job_name: rubble
    static_configs:
      - targets: ["server:8080"]
