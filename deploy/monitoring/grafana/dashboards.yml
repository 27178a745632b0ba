apiVersion: 1
providers:
  - { name: Vitae, type: file, options: { path: /etc/grafana/provisioning/dashboards } }
