{{/* Short enough to take a suffix. */}}
{{- define "bobbin.name" -}}
{{- ternary .Release.Name (printf "%s-bobbin" .Release.Name) (contains "bobbin" .Release.Name) | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "bobbin.selector" -}}
app.kubernetes.io/name: bobbin
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "bobbin.templatesSelector" -}}
app.kubernetes.io/name: bobbin-templates
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "bobbin.labels" -}}
{{ include "bobbin.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes root, and perhaps a suffix for the name and more labels. */}}
{{- define "bobbin.metadata" -}}
metadata:
  name: {{ include "bobbin.name" .root }}{{ .suffix }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels:
    {{- include "bobbin.labels" .root | nindent 4 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{- define "bobbin.tokenSecret" -}}
{{ .Values.auth.secret | default (printf "%s-tokens" (include "bobbin.name" .)) }}
{{- end }}

{{/* It has a dot, which no name in auth.tokens can. */}}
{{- define "bobbin.metricsTokenKey" -}}
metrics.token
{{- end }}

{{- define "bobbin.confinement" -}}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
{{- end }}

{{/* The files that were given with --set-file, as a Secret's data. */}}
{{- define "bobbin.siteFiles" -}}
{{- range $part := list "core" "hdfs" "yarn" "mapred" }}
{{- with get $.Values.hadoop (printf "%sSite" $part) }}
{{ $part }}-site.xml: {{ b64enc . }}
{{- end }}
{{- end }}
{{- end }}

{{/* A length such as 26h, in seconds. */}}
{{- define "bobbin.seconds" -}}
{{ mul (regexFind "[0-9]+" . | atoi) (get (dict "m" 60 "h" 3600 "d" 86400) (regexFind "[a-z]" .)) }}
{{- end }}
