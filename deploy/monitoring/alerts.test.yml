# Each series stays just within its limit for 15 minutes, and then passes it.
rule_files: [alerts.yml]
evaluation_interval: 15s
tests:
  - interval: 15s
    input_series:
      - { series: 'vitae_requests_total', values: 0+1000x120 }
      - { series: 'vitae_repeated_requests_total', values: 0+9x59 540+11x60 }
    alert_rule_test:
      - { alertname: RepeatedRequests, eval_time: 14m }
      - { alertname: RepeatedRequests, eval_time: 19m }
      - alertname: RepeatedRequests
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 1% of requests are repeats." }
  - interval: 15s
    input_series:
      - { series: 'vitae_order_tokens_total', values: 0+1000x120 }
      - { series: 'vitae_order_token_errors_total', values: 0+4x59 240+6x60 }
    alert_rule_test:
      - { alertname: OrderTokenErrors, eval_time: 14m }
      - alertname: OrderTokenErrors
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Over 0.5% of orders come with a bad token." }
  - interval: 15s
    input_series:
      - { series: 'vitae_lock_wait_seconds_count', values: 0+100x120 }
      - { series: 'vitae_lock_wait_seconds_sum', values: 0+45x59 2700+55x60 }
    alert_rule_test:
      - { alertname: SlowLocks, eval_time: 14m }
      - alertname: SlowLocks
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The mean wait for a lock is over 500 ms." }
  - interval: 15s
    input_series:
      - { series: 'vitae_outbox_age_seconds{service="order"}', values: 59x59 61+15x60 }
    alert_rule_test:
      - { alertname: OutboxAge, eval_time: 14m }
      - alertname: OutboxAge
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical, service: order }
            exp_annotations: { summary: "order has an event that it cannot send." }
  - interval: 15s
    input_series:
      - { series: 'vitae_dead_letters{service="wallet"}', values: 0x59 1x60 }
    alert_rule_test:
      - { alertname: DeadLetters, eval_time: 14m }
      - alertname: DeadLetters
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, service: wallet }
            exp_annotations: { summary: "wallet has given up on an event." }
  - interval: 15s
    input_series:
      - { series: 'vitae_cache_failed_deletes_total{cache="products"}', values: 0x59 1x60 }
    alert_rule_test:
      - { alertname: FailedCacheDeletes, eval_time: 14m }
      - { alertname: FailedCacheDeletes, eval_time: 28m }
      - alertname: FailedCacheDeletes
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, cache: products }
            exp_annotations: { summary: "Redis missed a delete in the products cache." }
  - interval: 15s
    input_series:
      - { series: 'vitae_open_findings', values: 0x59 1x60 }
    alert_rule_test:
      - { alertname: OpenAuditFindings, eval_time: 14m }
      - { alertname: OpenAuditFindings, eval_time: 19m }
      - alertname: OpenAuditFindings
        eval_time: 21m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "The audit has found money that does not add up." }
  - interval: 15s
    input_series:
      - { series: 'up{job="vitae",instance="order:9090"}', values: 1x59 0x60 }
    alert_rule_test:
      - { alertname: InstanceDown, eval_time: 14m }
      - { alertname: InstanceDown, eval_time: 16m }
      - alertname: InstanceDown
        eval_time: 18m
        exp_alerts:
          - exp_labels: { severity: critical, job: vitae, instance: "order:9090" }
            exp_annotations: { summary: "order:9090 does not answer." }
