{{- if .Values.ingress.enabled }}
{{- $ingress := .Values.ingress }}
{{- $host := required "Set ingress.host to the name that callers will use, such as bobbin.example.com." $ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "bobbin.metadata" (dict "root" .) }}
  {{- with $ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  # Always, because every call carries a token.
  tls:
    - hosts: [{{ $host | quote }}]
      secretName: {{ $ingress.tlsSecret | default (printf "%s-tls" (include "bobbin.name" .)) | quote }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "bobbin.name" . }}
                port:
                  name: http
{{- end }}
