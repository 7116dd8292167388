{{- if .Values.dashboard.enabled -}}
apiVersion: v1
kind: ConfigMap
{{ include "bobbin.metadata" (dict "root" . "suffix" "-dashboard" "labels" .Values.dashboard.labels) }}
data:
  bobbin.json: |
    {{- .Files.Get "dashboard.json" | trim | nindent 4 }}
{{- end }}
