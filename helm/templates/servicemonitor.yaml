{{- if .Values.serviceMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "bobbin.metadata" (dict "root" . "labels" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels:
      {{- include "bobbin.selector" . | nindent 6 }}
  endpoints:
    - port: management
      path: /q/metrics
      interval: {{ .Values.serviceMonitor.interval }}
      authorization:
        credentials:
          name: {{ include "bobbin.tokenSecret" . | quote }}
          key: {{ include "bobbin.metricsTokenKey" . | quote }}
      relabelings:
        - action: replace
          targetLabel: job
          replacement: {{ include "bobbin.name" . }}
{{- end }}
