global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: vitae
    static_configs:
      - targets: [gateway:9090, user:9090, wallet:9090, order:9090, payment:9090, entitlement:9090, resume:9090, audit:9090]
