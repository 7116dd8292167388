# docs/operations.md goes through an install. Only kafka.bootstrapServers and the Hadoop configuration are required.

# One dispatches. The others answer REST, read requests, and stand by.
replicas: 2

image:
  # Build it from the Dockerfile, and push it where the cluster can pull it.
  repository: bobbin
  # By default the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

kafka:
  bootstrapServers: ""
  topicPrefix: bobbin
  # By default SASL_SSL with sasl.secret, SSL with one of the tls secrets, and otherwise PLAINTEXT.
  securityProtocol: ""
  sasl:
    mechanism: SCRAM-SHA-512
    # A Secret with the key sasl.jaas.config.
    secret: ""
  tls:
    # A Secret with the key ca.crt. Without it, the JVM's authorities are trusted.
    caSecret: ""
    # A Secret with the keys tls.crt and tls.key (PKCS #8), for a client certificate.
    clientSecret: ""

hadoop:
  # The cluster's *-site.xml files, in one of three ways: a ConfigMap, a Secret, or --set-file for each file.
  configMap: ""
  secret: ""
  coreSite: ""
  hdfsSite: ""
  yarnSite: ""
  mapredSite: ""
  # The Hadoop user on a cluster without Kerberos.
  user: bobbin
  queue: ""
  launcherQueue: ""

kerberos:
  principal: ""
  # A Secret with the keys keytab and krb5.conf.
  secret: ""

auth:
  # Each token's name and its roles: reader, submitter, editor, admin, or a tenant's role.
  tokens:
    admin: [admin]
  # A Secret with one key for each name, and the key metrics.token for Prometheus. Without it, the chart makes random
  # tokens and keeps them over upgrades.
  secret: ""

# Addresses to which results are posted, by name. docs/webhooks.md has the details. `secret` names a Secret with the signing
# key under `secret` (unless signed is false), and with the address under `url` (unless it is given here).
webhooks: {}
#  chat: {secret: slack, format: slack, statuses: [failed, killed, rejected], signed: false}
#  scheduler: {url: https://scheduler.example.com/hooks/bobbin, secret: scheduler-hook, tenants: [finance]}

# Templates by name, as in docs/schedules.md. They are applied after each install, upgrade and rollback.
templates: {}
#  nightly:
#    schedule: {cron: "30 2 * * *"}
#    request: {type: wordcount, inputPaths: ["/logs/{{date-1d}}"], outputPath: /results}
# The one of auth.tokens that applies them. It needs the role editor, or admin for several tenants.
templatesToken: admin

# Any setting of docs/configuration.md, by its whole name. A value can refer to secretEnv as ${NAME}.
settings: {}
#  bobbin.max-running: 50
#  bobbin.paths.allowed: [/logs, /results]
#  bobbin.servers.partner.password-file: /etc/bobbin/secrets/partner/password

# Environment variables from Secrets. A pod reads them only when it starts.
secretEnv: {}
#  OIDC_SECRET: {secret: oidc, key: client-secret}

# Secrets to mount, each at /etc/bobbin/secrets/NAME: passwords, S3 and SSH keys, known hosts, certificates.
# A changed one needs no restart.
secretMounts: []

# Your own jars, such as a Kafka login module or a file system's driver, in one of two ways.
extraJars:
  # An image that has them in the folder `path`, and has cp. They are copied out when a pod starts.
  image: ""
  path: /jars
  # Any volume's source, such as {persistentVolumeClaim: {claimName: bobbin-jars}}.
  volume: {}

# A Spark distribution, for spark requests and Livy's batches, in one of two ways.
spark:
  # An image that has it in the folder `path`, and has cp. It is copied out when a pod starts.
  image: ""
  path: /opt/spark
  # Any volume's source, with the distribution at its root.
  volume: {}
  # A ConfigMap with spark-defaults.conf and the like, in place of the distribution's own conf folder.
  configMap: ""

logs:
  json: false

javaOpts: -XX:MaxRAMPercentage=60

resources:
  requests:
    cpu: 500m
    memory: 1536Mi
  limits:
    memory: 1536Mi

# /tmp is the only folder that can be written. The local engine works there.
tmpSizeLimit: 4Gi

service:
  type: ClusterIP
  port: 8080

# The API and the console, over TLS.
ingress:
  enabled: false
  host: ""
  className: ""
  # A Secret of the type kubernetes.io/tls. By default bobbin-tls, for the release bobbin.
  tlsSecret: ""
  annotations: {}
  #  cert-manager.io/cluster-issuer: internal
  #  # ingress-nginx refuses an upload of over 1 MB without the first, and spools it to its own disk without the second.
  #  nginx.ingress.kubernetes.io/proxy-body-size: 2g
  #  nginx.ingress.kubernetes.io/proxy-request-buffering: "off"

networkPolicy:
  enabled: false
  # Who may reach the API, and who the management port, as NetworkPolicy peers. By default, the pods of this namespace.
  apiFrom: []
  #  - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}
  metricsFrom: []
  # NetworkPolicy egress rules. With any, the pods can reach only these and DNS.
  egress: []
  #  - to: [{ipBlock: {cidr: 10.2.0.0/16}}]

# Health and metrics. Only the pods and a headless Service have this port. The metrics that name jobs need the token
# metrics.token, which the ServiceMonitor sends.
managementPort: 9000

disruptionBudget:
  enabled: true

# These two need the Prometheus operator. Their labels are for its selectors.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}

prometheusRule:
  enabled: false
  labels: {}
  # What picks this installation's series. By default, the namespace and job that the ServiceMonitor gives them.
  selector: ""
  # An alert fires above these numbers: of one cause in 15 minutes, and of jobs and requests that wait.
  failures: 0
  deadLetters: 0
  backlog: 100
  # How long maintenance may last before an alert reminds you of it.
  maintenance: 1h
  # Recurring jobs that no schedule of Bobbin's starts, by their requests' name, that must succeed every so often.
  namedJobs: []
  #  - {name: nightly-pull, within: 26h, tenant: default}

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile:
    type: RuntimeDefault

# Bobbin never calls the Kubernetes API. Name an account only for a cloud identity, such as a role for S3.
serviceAccountName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
