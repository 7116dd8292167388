{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- if and .Values.ingress.enabled (not $policy.apiFrom) }}
{{- $_ := required "Set networkPolicy.apiFrom to the ingress controller's pods, or the policy would shut them out." "" }}
{{- end }}
{{- if and .Values.serviceMonitor.enabled (not $policy.metricsFrom) }}
{{- $_ := required "Set networkPolicy.metricsFrom to Prometheus's pods, or the policy would shut them out." "" }}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "bobbin.metadata" (dict "root" .) }}
spec:
  podSelector:
    matchLabels:
      {{- include "bobbin.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  ingress:
    {{- range $port, $peers := dict "http" $policy.apiFrom "management" $policy.metricsFrom }}
    - ports:
        - port: {{ $port }}
      from:
        {{- /* An empty list would let everybody in. */}}
        {{- $peers | default (list (dict "podSelector" dict)) | toYaml | nindent 8 }}
        {{- if and $.Values.templates $peers (eq $port "http") }}
        - podSelector:
            matchLabels:
              {{- include "bobbin.templatesSelector" $ | nindent 14 }}
        {{- end }}
    {{- end }}
  {{- with $policy.egress }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
