apiVersion: v1
kind: Service
{{ include "bobbin.metadata" (dict "root" .) }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "bobbin.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
---
# Apart, so that exposing the API never exposes the metrics.
apiVersion: v1
kind: Service
{{ include "bobbin.metadata" (dict "root" . "suffix" "-metrics") }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "bobbin.selector" . | nindent 4 }}
  ports:
    - name: management
      port: {{ .Values.managementPort }}
      targetPort: management
