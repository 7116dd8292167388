{{- if .Values.hadoop.coreSite -}}
# A Secret, because site files can hold keys.
apiVersion: v1
kind: Secret
{{ include "bobbin.metadata" (dict "root" . "suffix" "-hadoop") }}
data:
  {{- include "bobbin.siteFiles" . | trim | nindent 2 }}
{{- end }}
