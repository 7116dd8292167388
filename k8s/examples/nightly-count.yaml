# A recurring job. To be told when it is late, add {name: nightly-count, within: 26h} to prometheusRule.namedJobs.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly-count
  namespace: bobbin
spec:
  schedule: "30 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # The requestId is the Kubernetes Job's name, so a second pod waits for the same job and starts no other.
      backoffLimit: 3
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: submit
              image: bobbin:0.1.0
              command: [sh, -c, printenv REQUEST | bobbin submit - --wait]
              env:
                - name: RUN
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.labels['job-name']
                - name: REQUEST
                  value: |
                    {"type": "wordcount", "name": "nightly-count", "requestId": "$(RUN)",
                     "inputPaths": ["/logs"], "outputPath": "/results/nightly-count", "outputLayout": "daily"}
                - name: BOBBIN_URL
                  value: http://bobbin:8080
                - name: BOBBIN_TOKEN
                  valueFrom:
                    secretKeyRef:
                      name: bobbin-tokens
                      key: scheduler
              resources:
                requests:
                  cpu: 100m
                  memory: 256Mi
                limits:
                  memory: 256Mi
              securityContext:
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: tmp
                  mountPath: /tmp
          volumes:
            - name: tmp
              emptyDir: {}
