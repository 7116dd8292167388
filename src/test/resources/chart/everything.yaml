# Turns on every part of the chart.
image: {repository: registry.example.com/bobbin, tag: test, pullSecrets: [registry]}
kafka:
  bootstrapServers: one.example.com:9093,two.example.com:9093
  sasl: {secret: kafka-user}
  tls: {caSecret: kafka-ca, clientSecret: kafka-client}
hadoop: {coreSite: <configuration/>, yarnSite: <configuration/>, queue: bobbin, launcherQueue: launchers}
kerberos: {principal: bobbin@EXAMPLE.COM, secret: kerberos}
auth:
  tokens: {on-call: [reader]}
settings:
  bobbin.ingest.max-files: 2000000
  bobbin.paths.allowed: [/logs, /results]
  bobbin.servers.partner.username: $(not-a-variable)
  bobbin.servers.partner.password: ${PARTNER_PASSWORD}
secretEnv:
  PARTNER_PASSWORD: {secret: partner, key: password}
secretMounts: [partner]
webhooks:
  chat: {secret: slack, format: slack, statuses: [failed, killed], signed: false}
  scheduler: {url: https://scheduler.example.com/hook, secret: scheduler-hook, tenants: [default]}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
prometheusRule:
  enabled: true
  namedJobs: [{name: pull, within: 2h, tenant: sales}]
dashboard: {enabled: true}
serviceAccountName: s3-access
podAnnotations: {note: text}
podLabels: {team: data}
nodeSelector: {pool: general}
tolerations: [{key: dedicated, operator: Exists}]
affinity: {nodeAffinity: {}}
extraEnv: [{name: TZ, value: UTC}]
extraVolumes: [{name: drop, persistentVolumeClaim: {claimName: drop}}]
extraVolumeMounts: [{name: drop, mountPath: /drop}]
extraJars: {image: registry.example.com/bobbin-jars:1}
spark: {image: registry.example.com/spark:3.5.5, configMap: spark-conf}
ingress: {enabled: true, host: bobbin.example.com, className: public, annotations: {cert-manager.io/cluster-issuer: internal}}
networkPolicy:
  enabled: true
  apiFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  egress: [{to: [{ipBlock: {cidr: 10.2.0.0/16}}]}]
