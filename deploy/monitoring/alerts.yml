# What to do about each is in docs/monitoring.md.
groups:
  - name: vitae
    rules:
      - alert: RepeatedRequests
        expr: sum(rate(vitae_repeated_requests_total[1m])) / sum(rate(vitae_requests_total[1m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of requests are repeats.
      - alert: OrderTokenErrors
        expr: sum(rate(vitae_order_token_errors_total[5m])) / sum(rate(vitae_order_tokens_total[5m])) > 0.005
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 0.5% of orders come with a bad token.
      - alert: SlowLocks
        expr: sum(rate(vitae_lock_wait_seconds_sum[5m])) / sum(rate(vitae_lock_wait_seconds_count[5m])) > 0.5
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The mean wait for a lock is over 500 ms.
      - alert: OutboxAge
        expr: max by (service) (vitae_outbox_age_seconds) > 60
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.service }} has an event that it cannot send."
      - alert: DeadLetters
        expr: max by (service) (vitae_dead_letters) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.service }} has given up on an event."
      - alert: FailedCacheDeletes
        expr: sum by (cache) (increase(vitae_cache_failed_deletes_total[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Redis missed a delete in the {{ $labels.cache }} cache."
      - alert: OpenAuditFindings
        expr: max(vitae_open_findings) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The audit has found money that does not add up.
      - alert: InstanceDown
        expr: up{job="vitae"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
