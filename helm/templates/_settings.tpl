{{/* The service's settings, as arguments. Secrets stay out of them: they come in files or through the environment. */}}
{{- define "bobbin.arguments" -}}
{{- $kafka := .Values.kafka }}
{{- $tls := or $kafka.tls.caSecret $kafka.tls.clientSecret }}
{{- $protocol := $kafka.securityProtocol | default (and $kafka.sasl.secret "SASL_SSL") | default (and $tls "SSL") }}
{{- $all := dict
  "quarkus.http.host" "0.0.0.0"
  "quarkus.http.port" 8080
  "quarkus.log.console.json.enabled" .Values.logs.json
  "bobbin.management.host" "0.0.0.0"
  "bobbin.management.port" .Values.managementPort
  "bobbin.management.token-file" (printf "/etc/bobbin/tokens/%s" (include "bobbin.metricsTokenKey" .))
  "bobbin.topics.prefix" $kafka.topicPrefix
  "bobbin.hadoop.properties.\"mapreduce.cluster.local.dir\"" "/tmp/bobbin-local"
  "bobbin.yarn.queue" .Values.hadoop.queue
  "bobbin.yarn.launcher-queue" .Values.hadoop.launcherQueue
  "bobbin.spark.home" (empty (or .Values.spark.image .Values.spark.volume) | ternary "" "/etc/bobbin/spark")
  "bobbin.spark.conf-dir" (and .Values.spark.configMap "/etc/bobbin/spark-conf")
  "bobbin.kerberos.principal" .Values.kerberos.principal
  "bobbin.kerberos.keytab" (and .Values.kerberos.principal "/etc/bobbin/kerberos/keytab")
  "kafka.security.protocol" $protocol
  "kafka.sasl.mechanism" (and $kafka.sasl.secret $kafka.sasl.mechanism)
  "kafka.ssl.truststore.type" (and $kafka.tls.caSecret "PEM")
  "kafka.ssl.keystore.type" (and $kafka.tls.clientSecret "PEM")
}}
{{- range $name, $value := $all }}
{{- if eq (toString $value) "" }}{{ $_ := unset $all $name }}{{ end }}
{{- end }}
{{- range $name, $roles := .Values.auth.tokens }}
{{- $_ := set $all (printf "bobbin.auth.tokens.%s.token-file" $name) (printf "/etc/bobbin/tokens/%s" $name) }}
{{- $_ := set $all (printf "bobbin.auth.tokens.%s.roles" $name) $roles }}
{{- end }}
{{- range $name, $hook := .Values.webhooks }}
{{- $folder := printf "/etc/bobbin/webhooks/%s" $name }}
{{- range $key, $value := dict
  "url" $hook.url
  "url-file" (and (not $hook.url) (printf "%s/url" $folder))
  "secret-file" (and $hook.secret (dig "signed" true $hook) (printf "%s/secret" $folder))
  "format" $hook.format
  "on" $hook.statuses
  "tenant" $hook.tenants
}}
{{- if $value }}{{ $_ := set $all (printf "bobbin.webhooks.%s.%s" $name $key) $value }}{{ end }}
{{- end }}
{{- end }}
{{- if and .Values.ingress.enabled (hasKey .Values.settings "quarkus.oidc.auth-server-url") }}
{{- /* TLS ends at the Ingress, so the service would send browsers back to http://. */}}
{{- $_ := set $all "quarkus.oidc.authentication.force-redirect-https-scheme" true }}
{{- end }}
{{- range $name, $value := .Values.settings }}
{{- $_ := set $all $name $value }}
{{- if hasSuffix ".token" $name }}{{ $_ := unset $all (printf "%s-file" $name) }}{{ end }}
{{- end -}}
- serve
{{- range $name, $value := $all }}
{{- /* toJson, because Helm would print a million as 1e+06. */}}
{{- $text := kindIs "slice" $value | ternary (join "," $value) (kindIs "string" $value | ternary $value (toJson $value)) }}
{{- /* Kubernetes expands $(NAME) and $$ in an argument. */}}
- {{ printf "-D%s=%s" $name $text | replace "$" "$$" | replace "$${" "${" | quote }}
{{- end }}
{{- end }}

{{- define "bobbin.environment" -}}
{{- $kafka := .Values.kafka }}
{{- $javaOpts := .Values.javaOpts -}}
- name: KAFKA_BOOTSTRAP_SERVERS
  value: {{ required "Set kafka.bootstrapServers to the brokers' addresses, such as kafka:9092." $kafka.bootstrapServers | quote }}
- name: HADOOP_CONF_DIR
  value: /etc/hadoop/conf
# S3A buffers here. The cluster's own hadoop.tmp.dir may be a folder that a pod cannot write.
- name: LOCAL_DIRS
  value: /tmp
{{- if .Values.kerberos.principal }}
{{- $javaOpts = printf "%s -Djava.security.krb5.conf=/etc/bobbin/kerberos/krb5.conf" $javaOpts }}
{{- else }}
- name: HADOOP_USER_NAME
  value: {{ .Values.hadoop.user | quote }}
{{- end }}
- name: JAVA_OPTS
  value: {{ $javaOpts | quote }}
{{- if or .Values.extraJars.image .Values.extraJars.volume }}
- name: BOBBIN_EXTRA_JARS
  value: /etc/bobbin/extra-jars
{{- end }}
{{- $secrets := dict
  "KAFKA_SASL_JAAS_CONFIG" (dict "secret" $kafka.sasl.secret "key" "sasl.jaas.config")
  "KAFKA_SSL_TRUSTSTORE_CERTIFICATES" (dict "secret" $kafka.tls.caSecret "key" "ca.crt")
  "KAFKA_SSL_KEYSTORE_CERTIFICATE_CHAIN" (dict "secret" $kafka.tls.clientSecret "key" "tls.crt")
  "KAFKA_SSL_KEYSTORE_KEY" (dict "secret" $kafka.tls.clientSecret "key" "tls.key")
}}
{{- range $name, $source := .Values.secretEnv }}{{ $_ := set $secrets $name $source }}{{ end }}
{{- range $name, $source := $secrets }}
{{- if $source.secret }}
- name: {{ $name | quote }}
  valueFrom:
    secretKeyRef:
      name: {{ $source.secret | quote }}
      key: {{ $source.key | quote }}
{{- end }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
