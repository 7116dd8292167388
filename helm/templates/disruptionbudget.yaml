{{- if .Values.disruptionBudget.enabled -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "bobbin.metadata" (dict "root" .) }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "bobbin.selector" . | nindent 6 }}
{{- end }}
