{{- if .Values.templates }}
{{- $name := include "bobbin.name" . }}
{{- $token := .Values.templatesToken }}
{{- $roles := get (.Values.auth.tokens | default dict) $token | default list }}
{{- if not (or (has "editor" $roles) (has "admin" $roles)) }}
{{- $_ := required "Set templatesToken to one of auth.tokens that has the role editor or admin." "" }}
{{- end }}
{{- $all := list }}
{{- range $key, $template := .Values.templates }}
{{- $all = append $all (merge (dict "name" ($template.name | default $key)) $template) }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
{{ include "bobbin.metadata" (dict "root" . "suffix" "-templates") }}
data:
  templates.json: {{ toJson $all | quote }}
---
# A Job, and not each pod as it starts: an old pod that restarted would bring back old templates.
apiVersion: batch/v1
kind: Job
{{ include "bobbin.metadata" (dict "root" . "suffix" "-templates") }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  # A template that needs a new setting is refused until the new pods have replaced the old.
  backoffLimit: 4
  template:
    metadata:
      # Not the service's own, or its Service would send calls here.
      labels:
        {{- include "bobbin.templatesSelector" . | nindent 8 }}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field := list "nodeSelector" "tolerations" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      containers:
        - name: apply
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [apply, /etc/bobbin/templates, --retry-for, 4m]
          env:
            - name: BOBBIN_URL
              value: {{ printf "http://%s:%d" $name (int .Values.service.port) | quote }}
            - name: BOBBIN_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "bobbin.tokenSecret" . | quote }}
                  key: {{ $token | quote }}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 256Mi}
          {{- include "bobbin.confinement" . | nindent 10 }}
          volumeMounts:
            - name: templates
              mountPath: /etc/bobbin/templates
              readOnly: true
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: templates
          configMap:
            name: {{ $name }}-templates
        - name: tmp
          emptyDir: {}
{{- end }}
