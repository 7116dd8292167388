{{- if not .Values.auth.secret }}
{{- $earlier := lookup "v1" "Secret" .Release.Namespace (include "bobbin.tokenSecret" .) -}}
apiVersion: v1
kind: Secret
{{ include "bobbin.metadata" (dict "root" . "suffix" "-tokens") }}
data:
  {{- range $name := append (keys (.Values.auth.tokens | default dict) | sortAlpha) (include "bobbin.metricsTokenKey" .) }}
  {{ $name | quote }}: {{ dig "data" $name (randAlphaNum 40 | b64enc) $earlier | quote }}
  {{- end }}
{{- end }}
