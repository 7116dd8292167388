{{- $hadoop := .Values.hadoop }}
{{- $sources := list $hadoop.configMap $hadoop.secret $hadoop.coreSite | compact }}
{{- if ne (len $sources) 1 }}
{{- $_ := required "Give the Hadoop configuration in exactly one way: hadoop.configMap, hadoop.secret, or --set-file hadoop.coreSite=core-site.xml and the others." "" }}
{{- end }}
{{- /* The folders that come from an image or a volume, by their names below /etc/bobbin. */}}
{{- $supplied := dict }}
{{- $copied := dict }}
{{- range $key, $name := dict "extraJars" "extra-jars" "spark" "spark" }}
{{- $source := get $.Values $key }}
{{- if and $source.image $source.volume }}
{{- $_ := required (printf "Give only one of %s.image and %s.volume." $key $key) "" }}
{{- end }}
{{- if or $source.image $source.volume }}{{ $_ := set $supplied $name $source }}{{ end }}
{{- if $source.image }}{{ $_ := set $copied $name $source }}{{ end }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "bobbin.metadata" (dict "root" .) }}
spec:
  replicas: {{ .Values.replicas }}
  # An old replica stops only once a new one has read the ledger and can take over.
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels:
      {{- include "bobbin.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "bobbin.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- if or $hadoop.coreSite .Values.podAnnotations }}
      annotations:
        {{- if $hadoop.coreSite }}
        checksum/hadoop: {{ include "bobbin.siteFiles" . | sha256sum | quote }}
        {{- end }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # Their BOBBIN_* and KAFKA_* variables would be read as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field := list "serviceAccountName" "nodeSelector" "tolerations" "affinity" }}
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
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "bobbin.selector" . | nindent 14 }}
      {{- if $copied }}
      initContainers:
        {{- range $name, $source := $copied }}
        - name: {{ $name }}
          image: {{ $source.image | quote }}
          command: [cp, -RL, {{ printf "%s/." $source.path | quote }}, /etc/bobbin/{{ $name }}]
          resources:
            {{- toYaml $.Values.resources | nindent 12 }}
          {{- include "bobbin.confinement" $ | nindent 10 }}
          volumeMounts:
            - name: {{ $name }}
              mountPath: /etc/bobbin/{{ $name }}
        {{- end }}
      {{- end }}
      containers:
        - name: bobbin
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            {{- include "bobbin.arguments" . | nindent 12 }}
          env:
            {{- include "bobbin.environment" . | nindent 12 }}
          ports:
            - name: http
              containerPort: 8080
            - name: management
              containerPort: {{ .Values.managementPort }}
          startupProbe:
            httpGet:
              path: /q/health/live
              port: management
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: /q/health/live
              port: management
            timeoutSeconds: 5
          # Not /q/health/ready: while Hadoop is away, requests, cancels and status calls must still get through.
          readinessProbe:
            httpGet:
              path: /q/health/group/accepting
              port: management
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Keeps answering until the Service has stopped routing here.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          {{- include "bobbin.confinement" . | nindent 10 }}
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: hadoop
              mountPath: /etc/hadoop/conf
              readOnly: true
            # Whole folders, because Kubernetes never updates a file that is mounted by subPath.
            - name: tokens
              mountPath: /etc/bobbin/tokens
              readOnly: true
            {{- range $name, $source := $supplied }}
            - name: {{ $name }}
              mountPath: /etc/bobbin/{{ $name }}
              readOnly: true
            {{- end }}
            {{- if .Values.spark.configMap }}
            - name: spark-conf
              mountPath: /etc/bobbin/spark-conf
              readOnly: true
            {{- end }}
            {{- if .Values.kerberos.principal }}
            - name: kerberos
              mountPath: /etc/bobbin/kerberos
              readOnly: true
            {{- end }}
            {{- range $index, $name := .Values.secretMounts }}
            - name: secret-{{ $index }}
              mountPath: /etc/bobbin/secrets/{{ $name }}
              readOnly: true
            {{- end }}
            {{- range $name, $hook := .Values.webhooks }}
            {{- if $hook.secret }}
            - name: webhook-{{ $name }}
              mountPath: /etc/bobbin/webhooks/{{ $name }}
              readOnly: true
            {{- end }}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: {{ .Values.tmpSizeLimit }}
        - name: hadoop
          {{- if $hadoop.configMap }}
          configMap:
            name: {{ $hadoop.configMap | quote }}
          {{- else }}
          secret:
            secretName: {{ $hadoop.secret | default (printf "%s-hadoop" (include "bobbin.name" .)) | quote }}
          {{- end }}
        - name: tokens
          secret:
            secretName: {{ include "bobbin.tokenSecret" . | quote }}
            # With only OIDC, the service runs without it.
            optional: {{ empty .Values.auth.tokens }}
        {{- range $name, $source := $supplied }}
        - name: {{ $name }}
          {{- $source.volume | default (dict "emptyDir" dict) | toYaml | nindent 10 }}
        {{- end }}
        {{- with .Values.spark.configMap }}
        - name: spark-conf
          configMap:
            name: {{ . | quote }}
        {{- end }}
        {{- if .Values.kerberos.principal }}
        - name: kerberos
          secret:
            secretName: {{ required "Set kerberos.secret to a Secret with the keys keytab and krb5.conf." .Values.kerberos.secret | quote }}
        {{- end }}
        {{- range $index, $name := .Values.secretMounts }}
        - name: secret-{{ $index }}
          secret:
            secretName: {{ $name | quote }}
        {{- end }}
        {{- range $name, $hook := .Values.webhooks }}
        {{- if $hook.secret }}
        - name: webhook-{{ $name }}
          secret:
            secretName: {{ $hook.secret | quote }}
        {{- end }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
