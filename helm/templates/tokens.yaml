{{- if and .Values.auth.tokens (not .Values.auth.secret) }}
{{- $earlier := lookup "v1" "Secret" .Release.Namespace (include "bobbin.tokenSecret" .) -}}
apiVersion: v1
kind: Secret
{{ include "bobbin.metadata" (dict "root" . "suffix" "-tokens") }}
data:
  {{- range $name, $_ := .Values.auth.tokens }}
  {{ $name | quote }}: {{ dig "data" $name (randAlphaNum 40 | b64enc) $earlier | quote }}
  {{- end }}
{{- end }}
