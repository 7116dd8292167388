# For `promtool test rules`. ChartIT renders rules.yaml from the chart with everything.yaml. Samples are a minute apart.
rule_files: [rules.yaml]
evaluation_interval: 1m
tests:
  - name: a takeover is no alarm, but having no dispatcher is, whatever another installation has
    interval: 1m
    input_series:
      - series: bobbin_dispatcher_leading{namespace="bobbin", job="bobbin", instance="a"}
        values: 1 1 1 stale
      - series: bobbin_dispatcher_leading{namespace="bobbin", job="bobbin", instance="b"}
        values: 0 0 0 0 1 1 1 0 0 0 0 1 stale
      - series: bobbin_dispatcher_leading{namespace="other", job="bobbin", instance="c"}
        values: 1x20
    alert_rule_test:
      - {alertname: BobbinNoDispatcher, eval_time: 3m}
      - {alertname: BobbinNoDispatcher, eval_time: 8m}
      - alertname: BobbinNoDispatcher
        eval_time: 9m
        exp_alerts: &noDispatcher
          - exp_labels: {severity: critical, namespace: bobbin, installation: bobbin}
            exp_annotations:
              summary: No replica is dispatching, so no job starts or ends.
              description: Check that the pods run and can reach Kafka. Requests wait in their topic meanwhile.
      - {alertname: BobbinNoDispatcher, eval_time: 11m}
      - {alertname: BobbinNoDispatcher, eval_time: 15m, exp_alerts: *noDispatcher}

  - name: Hadoop is unreachable after five minutes, for any one replica
    interval: 1m
    input_series:
      - series: bobbin_dependency_up{namespace="bobbin", job="bobbin", instance="a", dependency="yarn"}
        values: 1 0x10
      - series: bobbin_dependency_up{namespace="bobbin", job="bobbin", instance="b", dependency="yarn"}
        values: 1x11
      - series: bobbin_dependency_up{namespace="bobbin", job="bobbin", instance="a", dependency="filesystem"}
        values: 1 0 0 0 1x7
      - series: bobbin_dependency_up{namespace="bobbin", job="bobbin", instance="a", dependency="kafka"}
        values: 0x11
    alert_rule_test:
      - {alertname: BobbinHadoopUnreachable, eval_time: 5m}
      - alertname: BobbinHadoopUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bobbin, installation: bobbin, dependency: yarn}
            exp_annotations:
              summary: Hadoop (yarn) does not answer 1 of the replicas.
              description: Run `bobbin doctor` for the cause. Jobs wait, and go on when it is back.

  - name: maintenance is reported after an hour, also when a takeover falls within it
    interval: 1m
    input_series:
      - series: bobbin_dispatch_paused{namespace="bobbin", job="bobbin", instance="a"}
        values: 0 1x29 stale
      - series: bobbin_dispatch_paused{namespace="bobbin", job="bobbin", instance="b"}
        values: _x32 1x33 0x10
    alert_rule_test:
      - {alertname: BobbinDispatchPaused, eval_time: 60m}
      - alertname: BobbinDispatchPaused
        eval_time: 62m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin}
            exp_annotations:
              summary: Maintenance has kept jobs from starting for 1h.
              description: Run `bobbin maintenance` to see who started it, and `bobbin maintenance off` to end it.
      - {alertname: BobbinDispatchPaused, eval_time: 70m}

  - name: a webhook is reported once any replica has a result for it that is 15 minutes old
    interval: 1m
    input_series:
      - series: bobbin_webhook_delay_seconds{namespace="bobbin", job="bobbin", instance="a", webhook="chat"}
        values: 0+60x20
      - series: bobbin_webhook_delay_seconds{namespace="bobbin", job="bobbin", instance="b", webhook="chat"}
        values: 0+30x20
    alert_rule_test:
      - {alertname: BobbinWebhookFailing, eval_time: 15m}
      - alertname: BobbinWebhookFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin, webhook: chat}
            exp_annotations:
              summary: A result has waited over 15 minutes for the webhook chat.
              description: The service's log has the cause. The results wait in Kafka, and follow once the receiver is mended.

  - name: records that wait for a topic are reported after two minutes, and a brief hold is not
    interval: 1m
    input_series:
      - series: bobbin_undelivered_records{namespace="bobbin", job="bobbin", tenant="sales", topic="sales.results"}
        values: 0 3 0 0 7x5
    alert_rule_test:
      - {alertname: BobbinTopicRefusesWrites, eval_time: 3m}
      - alertname: BobbinTopicRefusesWrites
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: bobbin, installation: bobbin, tenant: sales, topic: sales.results}
            exp_annotations:
              summary: The topic sales.results of sales refuses writes, and 7 records wait for it.
              description: The service's log has Kafka's reason. The records wait in the ledger, and follow once the topic is mended.

  - name: failures add up over a takeover and then clear, and cancels are none
    interval: 1m
    input_series:
      - series: hadoop_job_failures_total{namespace="bobbin", job="bobbin", instance="a", tenant="sales", type="jar", code="TIMEOUT"}
        values: 7x19 8x4 stale
      - series: hadoop_job_failures_total{namespace="bobbin", job="bobbin", instance="b", tenant="sales", type="jar", code="TIMEOUT"}
        values: 0x26 1x30
      - series: hadoop_job_failures_total{namespace="bobbin", job="bobbin", instance="b", tenant="sales", type="jar", code="CANCELLED"}
        values: 0+1x57
    alert_rule_test:
      - {alertname: BobbinJobsFailing, eval_time: 19m}
      - alertname: BobbinJobsFailing
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin, tenant: sales, type: jar, code: TIMEOUT}
            exp_annotations:
              summary: 2 jar jobs of sales ended as TIMEOUT in 15 minutes.
              description: Each job's error.message names the cause and the remedy.
      - {alertname: BobbinJobsFailing, eval_time: 45m}

  - name: a dead letter is reported, and a restart is not one
    interval: 1m
    input_series:
      - series: bobbin_dead_letters_total{namespace="bobbin", job="bobbin", tenant="sales", code="CONFLICT"}
        values: 4x9 0x19 3x5
    alert_rule_test:
      - {alertname: BobbinDeadLetters, eval_time: 12m}
      - alertname: BobbinDeadLetters
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin, tenant: sales, code: CONFLICT}
            exp_annotations:
              summary: 3 requests of sales were rejected as CONFLICT in 15 minutes.
              description: The dead-letter topic has each request, with the reason and the origin in its headers.

  - name: a backlog that grows, in the service and then in the topic, is reported through a takeover
    interval: 1m
    input_series:
      - series: hadoop_jobs_active{namespace="bobbin", job="bobbin", status="PENDING"}
        values: 0x10 50+50x8 0 550x20
      - series: hadoop_jobs_active{namespace="bobbin", job="bobbin", status="RUNNING"}
        values: 20x40
      - series: bobbin_request_lag_records{namespace="bobbin", job="bobbin", topic="bobbin.requests"}
        values: 0x20 0+10x20
    alert_rule_test:
      - {alertname: BobbinBacklogGrowing, eval_time: 27m}
      - alertname: BobbinBacklogGrowing
        eval_time: 33m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin}
            exp_annotations:
              summary: 670 jobs and requests are waiting, and more come than leave.
              description: The waitingFor of the PENDING jobs says what holds them.

  - name: a small backlog that grows is no alarm, nor is a burst that drains
    interval: 1m
    input_series:
      - series: hadoop_jobs_active{namespace="bobbin", job="bobbin", status="PENDING"}
        values: 0+2x40 5000-20x40
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertname="BobbinBacklogGrowing", alertstate="firing"}[80m])', eval_time: 80m}

  - name: a named job is late by its last success, even one that the service no longer reports
    interval: 1m
    input_series:
      - series: hadoop_job_last_success_timestamp_seconds{namespace="bobbin", job="bobbin", tenant="sales", name="pull"}
        values: _x10 600x30 stale _x98 8400x10
      - series: hadoop_job_last_success_timestamp_seconds{namespace="bobbin", job="bobbin", tenant="default", name="pull"}
        values: 0+60x150
    alert_rule_test:
      - {alertname: BobbinNamedJobLate, eval_time: 130m}
      - alertname: BobbinNamedJobLate
        eval_time: 137m
        exp_alerts: &late
          - exp_labels: {severity: critical, namespace: bobbin, installation: bobbin, tenant: sales, name: pull}
            exp_annotations:
              summary: pull has not succeeded for 2h.
              description: List the jobs of that name. If there is no recent one, look at what sends them.
      - {alertname: BobbinNamedJobLate, eval_time: 141m}

  - name: a named job that has never succeeded is late
    interval: 1m
    alert_rule_test:
      - {alertname: BobbinNamedJobLate, eval_time: 130m, exp_alerts: *late}

  - name: a schedule that fails, is late, skips or pauses itself is named, and a pause by request is no alarm
    interval: 1m
    input_series:
      - series: bobbin_schedule_failures{namespace="bobbin", job="bobbin", tenant="red", template="nightly"}
        values: _ 1 stale 2 2 stale
      - series: bobbin_schedule_late_seconds{namespace="bobbin", job="bobbin", tenant="red", template="nightly"}
        values: _ 3660 stale
      - series: bobbin_schedule_last_skip_timestamp_seconds{namespace="bobbin", job="bobbin", tenant="red", template="nightly", reason="overlap"}
        values: _ 60x30
      - series: bobbin_schedule_last_skip_timestamp_seconds{namespace="bobbin", job="bobbin", tenant="red", template="other", reason="paused"}
        values: _ 60x30
      - series: bobbin_schedule_paused{namespace="bobbin", job="bobbin", tenant="red", template="nightly", cause="failures"}
        values: _ _ _ 1x10
      - series: bobbin_schedule_paused{namespace="bobbin", job="bobbin", tenant="red", template="other", cause="request"}
        values: 1x10
    alert_rule_test:
      - alertname: BobbinScheduleFailing
        eval_time: 2m
        exp_alerts:
          - exp_labels: &nightly {severity: critical, namespace: bobbin, installation: bobbin, tenant: red, template: nightly}
            exp_annotations:
              summary: The latest run of nightly of red failed (1 in a row).
              description: Run `bobbin templates NAME` for its latest runs.
      - {alertname: BobbinScheduleFailing, eval_time: 8m}
      - alertname: BobbinScheduleLate
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin, tenant: red, template: nightly}
            exp_annotations:
              summary: A run of nightly of red has not started 1h 1m 0s after its time.
              description: The waitingFor of its oldest active run says what holds it.
      - alertname: BobbinScheduleSkipped
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: bobbin, installation: bobbin, tenant: red, template: nightly, reason: overlap}
            exp_annotations:
              summary: nightly of red skipped a time (overlap).
              description: Run `bobbin templates NAME` for the times, and back-fill those that you need.
      - {alertname: BobbinScheduleSkipped, eval_time: 17m}
      - {alertname: BobbinSchedulePaused, eval_time: 2m}
      - alertname: BobbinSchedulePaused
        eval_time: 3m
        exp_alerts:
          - exp_labels: *nightly
            exp_annotations:
              summary: nightly of red has paused itself after failures.
              description: Mend the cause, resume it, and back-fill the times that it missed.
