{{- if .Values.prometheusRule.enabled }}
{{- $rule := .Values.prometheusRule }}
{{- $name := include "bobbin.name" . }}
{{- $ours := $rule.selector | default (printf "namespace=%q, job=%q" .Release.Namespace $name) }}
{{- $whose := printf "namespace: %q, installation: %q" .Release.Namespace $name }}
{{- $backlog := printf "sum(hadoop_jobs_active{%s, status=\"PENDING\"} or bobbin_request_lag_records{%s})" $ours $ours -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "bobbin.metadata" (dict "root" . "labels" $rule.labels) }}
spec:
  groups:
    - name: {{ $name }}
      rules:
        - alert: BobbinNoDispatcher
          expr: |
            (sum(bobbin_dispatcher_leading{ {{- $ours -}} }) or vector(0)) < 1
          for: 2m
          labels: {severity: critical, {{ $whose }}}
          annotations:
            summary: No replica is dispatching, so no job starts or ends.
            description: Check that the pods run and can reach Kafka. Requests wait in their topic meanwhile.
        - alert: BobbinHadoopUnreachable
          expr: |
            count by (dependency) (bobbin_dependency_up{ {{- $ours }}, dependency=~"filesystem|yarn"} == 0)
          for: 5m
          labels: {severity: critical, {{ $whose }}}
          annotations:
            summary: {{ "Hadoop ({{ $labels.dependency }}) does not answer {{ $value }} of the replicas." | quote }}
            description: Run `bobbin doctor` for the cause. Jobs wait, and go on when it is back.
        - alert: BobbinTopicRefusesWrites
          expr: |
            sum by (tenant, topic) (bobbin_undelivered_records{ {{- $ours -}} }) > 0
          for: 2m
          labels: {severity: critical, {{ $whose }}}
          annotations:
            summary: {{ "The topic {{ $labels.topic }} of {{ $labels.tenant }} refuses writes, and {{ $value }} records wait for it." | quote }}
            description: The service's log has Kafka's reason. The records wait in the ledger, and follow once the topic is mended.
        # The maximum over two minutes keeps a takeover from starting the clock again.
        - alert: BobbinDispatchPaused
          expr: |
            max(max_over_time(bobbin_dispatch_paused{ {{- $ours -}} }[2m])) > 0
          for: {{ $rule.maintenance }}
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ printf "Maintenance has kept jobs from starting for %s." $rule.maintenance | quote }}
            description: Run `bobbin maintenance` to see who started it, and `bobbin maintenance off` to end it.
        - alert: BobbinWebhookFailing
          expr: |
            max by (webhook) (bobbin_webhook_delay_seconds{ {{- $ours -}} }) > 900
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ "A result has waited over 15 minutes for the webhook {{ $labels.webhook }}." | quote }}
            description: The service's log has the cause. The results wait in Kafka, and follow once the receiver is mended.
        - alert: BobbinJobsFailing
          expr: |
            round(sum by (tenant, type, code) (increase(hadoop_job_failures_total{ {{- $ours }}, code!="CANCELLED"}[15m])))
              > {{ int $rule.failures }}
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ "{{ $value }} {{ $labels.type }} jobs of {{ $labels.tenant }} ended as {{ $labels.code }} in 15 minutes." | quote }}
            description: Each job's error.message names the cause and the remedy.
        # These four look back, so that a takeover does not end and start them again.
        - alert: BobbinScheduleFailing
          expr: |
            max by (tenant, template) (max_over_time(bobbin_schedule_failures{ {{- $ours -}} }[2m])) > 0
          labels: {severity: critical, {{ $whose }}}
          annotations:
            summary: {{ "The latest run of {{ $labels.template }} of {{ $labels.tenant }} failed ({{ $value }} in a row)." | quote }}
            description: Run `bobbin templates NAME` for its latest runs.
        - alert: BobbinScheduleLate
          expr: |
            max by (tenant, template) (max_over_time(bobbin_schedule_late_seconds{ {{- $ours -}} }[2m]))
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ "A run of {{ $labels.template }} of {{ $labels.tenant }} has not started {{ $value | humanizeDuration }} after its time." | quote }}
            description: The waitingFor of its oldest active run says what holds it.
        - alert: BobbinScheduleSkipped
          expr: |
            time() - max by (tenant, template, reason) (
              max_over_time(bobbin_schedule_last_skip_timestamp_seconds{ {{- $ours }}, reason!="paused"}[2m])) < 900
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ "{{ $labels.template }} of {{ $labels.tenant }} skipped a time ({{ $labels.reason }})." | quote }}
            description: Run `bobbin templates NAME` for the times, and back-fill those that you need.
        - alert: BobbinSchedulePaused
          expr: |
            max by (tenant, template) (max_over_time(bobbin_schedule_paused{ {{- $ours }}, cause="failures"}[2m]))
          labels: {severity: critical, {{ $whose }}}
          annotations:
            summary: {{ "{{ $labels.template }} of {{ $labels.tenant }} has paused itself after failures." | quote }}
            description: Mend the cause, resume it, and back-fill the times that it missed.
        - alert: BobbinDeadLetters
          expr: |
            round(sum by (tenant, code) (increase(bobbin_dead_letters_total{ {{- $ours -}} }[15m])))
              > {{ int $rule.deadLetters }}
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ "{{ $value }} requests of {{ $labels.tenant }} were rejected as {{ $labels.code }} in 15 minutes." | quote }}
            description: The dead-letter topic has each request, with the reason and the origin in its headers.
        # The maximum over two minutes bridges a takeover, during which no replica reports the backlog.
        - alert: BobbinBacklogGrowing
          expr: |
            max_over_time({{ $backlog }}[2m:30s])
              > {{ int $rule.backlog }}
              > max_over_time({{ $backlog }}[2m:30s] offset 10m)
          for: 15m
          labels: {severity: warning, {{ $whose }}}
          annotations:
            summary: {{ "{{ $value }} jobs and requests are waiting, and more come than leave." | quote }}
            description: The waitingFor of the PENDING jobs says what holds them.
        {{- range $rule.namedJobs }}
        {{- $tenant := .tenant | default "default" }}
        {{- $successes := printf "hadoop_job_last_success_timestamp_seconds{%s, tenant=%q, name=%q}[%s]" $ours $tenant .name .within }}
        # It looks back, so that it holds when the service has forgotten the job, and fires if there never was one.
        - alert: BobbinNamedJobLate
          expr: |
            time() - (max(max_over_time({{ $successes }})) or vector(0))
              > {{ include "bobbin.seconds" .within }}
          for: 5m
          labels: {severity: critical, tenant: {{ quote $tenant }}, name: {{ quote .name }}, {{ $whose }}}
          annotations:
            summary: {{ printf "%s has not succeeded for %s." .name .within | quote }}
            description: List the jobs of that name. If there is no recent one, look at what sends them.
        {{- end }}
{{- end }}
