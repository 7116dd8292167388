# The one source of the messages' schemas, for openapi.yaml, asyncapi.yaml and /q/schemas.
# It keeps to the JSON Schema keywords that draft 7 (AsyncAPI) and 2020-12 (OpenAPI) share.
components:
  schemas:
    Request:
      description: >-
        One JSON object of at most 256 KB. This is its canonical form: Bobbin also reads types and enum values in any
        letter case, null as absent, and a single value as a list of one.
      oneOf:
        - $ref: '#/components/schemas/WordCountRequest'
        - $ref: '#/components/schemas/IngestRequest'
        - $ref: '#/components/schemas/JarRequest'
        - $ref: '#/components/schemas/SparkRequest'
        - $ref: '#/components/schemas/PipelineRequest'
        - $ref: '#/components/schemas/TemplateRequest'
        - $ref: '#/components/schemas/RunRequest'
        - $ref: '#/components/schemas/BackfillRequest'
        - $ref: '#/components/schemas/PauseRequest'
        - $ref: '#/components/schemas/TemplateActionRequest'
        - $ref: '#/components/schemas/CancelRequest'
        - $ref: '#/components/schemas/CancelManyRequest'
        - $ref: '#/components/schemas/MaintenanceRequest'
        - $ref: '#/components/schemas/RerunRequest'

    WordCountRequest:
      allOf:
        - $ref: '#/components/schemas/WordCountFields'
        - {type: object, required: [type]}
      examples:
        - {type: wordcount, requestId: logs-0520, inputPaths: [/logs/0520], outputPath: /results}

    WordCountFields:
      description: Counts the words in files. It needs either inputPaths or inputFrom.
      type: object
      required: [outputPath]
      oneOf:
        - required: [inputPaths]
        - required: [inputFrom]
      additionalProperties: false
      properties:
        type: {type: string, enum: [wordcount]}
        inputPaths: {type: array, items: {type: string}, minItems: 1, maxItems: 10000, description: 'Files, folders and globs.'}
        inputFrom: {$ref: '#/components/schemas/JobId'}
        include: {type: array, items: {type: string}, maxItems: 200, description: Globs for files and for the members of archives.}
        exclude: {type: array, items: {type: string}, maxItems: 200, description: 'Globs, which win over include.'}
        outputPath: {type: string}
        encoding: {type: string, default: auto, description: Or the name of a charset.}
        tokenizer: {type: string, enum: [words, whitespace, chinese, unicode], default: words}
        userWords: {type: array, items: {type: string}, maxItems: 20000, description: Words that the chinese tokenizer keeps whole.}
        lowercase: {type: boolean, default: false}
        stopWords: {type: array, items: {type: string}, maxItems: 20000}
        minCount: {type: integer, format: int64, minimum: 0, default: 1}
        top: {type: integer, minimum: 0, maximum: 1000, default: 20, description: The length of topWords.}
        maxWordLength: {type: integer, minimum: 1, maximum: 10000, description: 50 unless given. Not for the whitespace tokenizer.}
        outputLayout: {type: string, enum: [timestamped, daily, table, exact], default: timestamped}
        day: {type: string, format: date, description: 'The day that a table or daily result is for. Unless given, the day of the request.'}
        overwrite: {type: boolean, default: false, description: Lets the exact layout replace an earlier result.}
        <<: &every-job
          requestId: {$ref: '#/components/schemas/RequestId'}
          name:
            type: string
            pattern: &id-form '^[A-Za-z0-9][A-Za-z0-9._-]{0,79}$'
            description: A recurring job's name. Jobs of one name run one at a time.
          engine: {$ref: '#/components/schemas/Engine'}
          queue: {type: string, pattern: '^[A-Za-z0-9._-]{1,200}$'}
          priority: {type: integer, default: 0, description: The highest leaves PENDING first.}
          labels: {type: object, maxProperties: 32, additionalProperties: {type: string, maxLength: 256}}
          conf: {type: object, additionalProperties: {type: string, maxLength: 4096}, description: 'Hadoop keys that the operator allows, and for Spark its tuning keys.'}
          timeout: {$ref: '#/components/schemas/Duration'}
          maxAttempts: {type: integer, minimum: 1, maximum: 10, description: '3 unless given, but 1 for a jar or Spark.'}
          after: {type: array, items: {$ref: '#/components/schemas/JobId'}, maxItems: 1000, description: Jobs that must succeed first.}
          waitFor: {type: array, items: {type: string}, maxItems: 100, description: Paths and globs that must exist before it starts.}
          waitTimeout: {$ref: '#/components/schemas/Duration'}

    IngestRequest:
      description: Copies new and changed files from an FTP, FTPS or SFTP server.
      type: object
      required: [type, server, sourcePath, outputPath]
      additionalProperties: false
      properties:
        type: {type: string, enum: [ftp-ingest]}
        server: {type: string, description: A name from the bobbin.servers settings.}
        sourcePath: {type: string, description: A folder or one file.}
        outputPath: {type: string}
        include: {type: array, items: {type: string}, description: Globs.}
        exclude: {type: array, items: {type: string}, description: 'Globs, which win over include.'}
        minAge: {$ref: '#/components/schemas/Duration'}
        marker:
          type: string
          maxLength: 255
          description: The file that says that an upload is whole, for each file or for its folder.
          examples: ['{name}.done', '{stem}.ok', _SUCCESS]
        modifiedSince: {$ref: '#/components/schemas/Moment'}
        modifiedBefore: {$ref: '#/components/schemas/Moment'}
        followLinks: {type: boolean, default: false}
        minFiles: {type: integer, minimum: 0, default: 0, description: The job fails if it brings fewer.}
        overwrite: {type: boolean, default: false, description: 'Replaces whatever has a file''s name, even the only copy of an earlier one.'}
        maxConnections: {type: integer, minimum: 1}
        maxBytesPerSecond: {type: integer, format: int64, minimum: 1}
        afterCopy: {type: string, enum: [keep, delete, move], default: keep}
        moveTo: {type: string, description: A folder on the server.}
        dryRun: {type: boolean, default: false}
        <<: *every-job
      examples:
        - {type: ftp-ingest, requestId: pull-0520, server: partner, sourcePath: /out, outputPath: /raw/partner}

    JarRequest:
      description: Runs what `yarn jar` would.
      type: object
      required: [type, jar]
      additionalProperties: false
      properties:
        type: {type: string, enum: [jar]}
        jar: {type: string}
        mainClass: {type: string, description: The manifest's unless given.}
        args: {type: array, items: {type: string}, description: 'Passed as sent. Hadoop''s generic options among them, such as -libjars and -D, are held to the tenant''s grants.'}
        libJars: {type: array, items: {type: string}}
        files: {type: array, items: {type: string}, description: 'PATH, or PATH#NAME.'}
        archives: {type: array, items: {type: string}, description: 'PATH, or PATH#NAME.'}
        driverMemory: {type: string, default: 512M}
        preferOwnClasses: {type: boolean, default: false, description: The driver's own libraries win over the cluster's.}
        small: {type: boolean, default: false, description: 'The driver and its jobs take seconds. Jobs that fit run inside their application master (uber mode), and every JVM trades peak speed for a quick start.'}
        <<: *every-job
      examples:
        - {type: jar, jar: 's3a://apps/etl.jar', mainClass: com.acme.Etl, args: [/raw, /clean], after: [pull-0520]}

    SparkRequest:
      description: Runs what `spark-submit --master yarn --deploy-mode cluster` would.
      type: object
      required: [type, file]
      additionalProperties: false
      properties:
        type: {type: string, enum: [spark]}
        file: {type: string, description: The application's jar or .py file.}
        mainClass: {type: string, description: The manifest's unless given.}
        args: {type: array, items: {type: string}, description: Passed as sent.}
        libJars: {type: array, items: {type: string}}
        pyFiles: {type: array, items: {type: string}, description: 'Python modules: .py, .zip or .egg files.'}
        files: {type: array, items: {type: string}, description: 'PATH, or PATH#NAME.'}
        archives: {type: array, items: {type: string}, description: 'PATH, or PATH#NAME.'}
        driverMemory: {type: string, description: 'A size such as 2G. This and the next four are Spark''s defaults unless given.'}
        driverCores: {type: integer, minimum: 1}
        executorMemory: {type: string}
        executorCores: {type: integer, minimum: 1}
        numExecutors: {type: integer, minimum: 0}
        <<: *every-job
      examples:
        - {type: spark, file: /apps/etl.py, args: [/raw, /clean], pyFiles: [/apps/lib.zip], executorMemory: 2G, numExecutors: 4, conf: {spark.sql.shuffle.partitions: '50'}}

    PipelineRequest:
      description: Several jobs as one. Its engine, queue, priority, maxAttempts, waitTimeout, labels and conf are its steps' defaults.
      type: object
      required: [type, steps]
      additionalProperties: false
      properties:
        type: {type: string, enum: [pipeline]}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}, minItems: 1, maxItems: 100}
        <<: *every-job
      examples:
        - type: pipeline
          requestId: night-0520
          steps:
            - {id: pull, type: ftp-ingest, server: partner, sourcePath: /out, outputPath: /raw/partner}
            - {id: count, type: wordcount, inputFrom: pull, outputPath: /result/partner}

    Step:
      description: >-
        A job's request with an id in place of its requestId. Any of its values can be a string with placeholders, so
        its other fields are checked only once those are filled in.
      type: object
      required: [id, type]
      additionalProperties: true
      properties:
        id: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$'}
        type: {type: string}
        after: {type: array, items: {type: string}, description: 'Steps, or else other jobs. The step before it unless given.'}

    TemplateRequest:
      allOf:
        - $ref: '#/components/schemas/TemplateFields'
        - {type: object, required: [type, name]}
      examples:
        - type: template
          name: nightly
          params: {partner: acme}
          schedule: {cron: 30 2 * * *, timeZone: Asia/Shanghai}
          request: {type: wordcount, inputPaths: ['/log/{{params.partner}}/{{date-1d}}'], outputPath: /result}

    TemplateFields:
      description: Creates or replaces a template. The other fields of a Template may come along, and are ignored.
      type: object
      required: [request]
      properties:
        type: {type: string, enum: [template]}
        name: &template-name {type: string, pattern: '^([^~]+~)?[A-Za-z0-9][A-Za-z0-9._-]{0,54}$'}
        <<: &definition
          description: {type: string, maxLength: 1000}
          params: {$ref: '#/components/schemas/Params'}
          schedule: {$ref: '#/components/schemas/Schedule'}
          request: {type: object, required: [type], description: 'A job''s or a pipeline''s request, with placeholders.'}
        paused: {type: boolean, default: false, description: True pauses the schedule. False leaves it as it is.}
        ifVersion: {type: integer, minimum: 0, description: 'The version that it must have, or the request is a CONFLICT. With 0 it must not exist.'}
        dryRun: {type: boolean, default: false}
        requestId: {$ref: '#/components/schemas/RequestId'}

    Params:
      description: In a template each value is a default, and null makes the parameter required.
      type: object
      maxProperties: 100
      additionalProperties:
        type: [string, number, boolean, array, 'null']
        items: {type: [string, number, boolean]}

    Schedule:
      type: object
      required: [cron]
      additionalProperties: false
      properties:
        cron: {type: string, description: 'Five fields, six with seconds first, or @hourly, @daily and the like.'}
        timeZone: {type: string, description: The service's bobbin.time-zone unless given.}
        start: {$ref: '#/components/schemas/DateOrTime'}
        end: {$ref: '#/components/schemas/DateOrTime'}
        overlap: {type: string, enum: [queue, skip, replace, allow], default: queue}
        catchUp: {type: string, enum: [all, latest, none], default: all}
        catchUpWindow: {$ref: '#/components/schemas/Duration'}
        pauseAfterFailures: {type: integer, minimum: 0, default: 0, description: 0 for never.}
        lateAfter: {$ref: '#/components/schemas/Duration'}

    RunRequest:
      allOf:
        - $ref: '#/components/schemas/RunFields'
        - &names-a-template {type: object, required: [type, template]}

    RunFields:
      description: Starts a template's request.
      type: object
      additionalProperties: false
      properties:
        type: {type: string, enum: [run]}
        <<: &of-a-template
          template: *template-name
          requestId: {$ref: '#/components/schemas/RequestId'}
        params: {$ref: '#/components/schemas/Params'}
        time: {$ref: '#/components/schemas/DateOrTime'}
        dryRun: {type: boolean, default: false}

    BackfillRequest:
      allOf:
        - $ref: '#/components/schemas/BackfillFields'
        - *names-a-template

    BackfillFields:
      description: Runs a template for its schedule's past times from one moment to another, both included.
      type: object
      required: [from, to]
      additionalProperties: false
      properties:
        type: {type: string, enum: [backfill]}
        <<: *of-a-template
        from: {$ref: '#/components/schemas/DateOrTime'}
        to: {$ref: '#/components/schemas/DateOrTime'}
        rerun: {type: string, enum: [none, failed, all], default: none}
        maxRunning: {type: integer, minimum: 1, maximum: 100, default: 1}
        dryRun: {type: boolean, default: false}

    PauseRequest:
      allOf:
        - $ref: '#/components/schemas/PauseFields'
        - *names-a-template

    PauseFields:
      type: object
      additionalProperties: false
      properties:
        type: {type: string, enum: [pause]}
        <<: *of-a-template
        reason: {type: string}

    TemplateActionRequest:
      type: object
      required: [type, template]
      additionalProperties: false
      properties:
        type: {type: string, enum: [resume, delete-template]}
        <<: *of-a-template

    Template:
      description: A template as it stands. It can be applied again as it is.
      type: object
      required: [name, tenant, request, version, changeTime, effectiveTimeZone, paused, failuresInARow, nextTimes, skips]
      properties:
        name: {type: string}
        tenant: {type: string}
        <<: *definition
        version: {type: integer, minimum: 1}
        changedBy: {type: string}
        changeTime: {type: string, format: date-time}
        effectiveTimeZone: {type: string}
        paused: {type: boolean}
        pause:
          type: object
          required: [time, automatic]
          properties:
            time: {type: string, format: date-time}
            by: {type: string}
            reason: {type: string}
            automatic: {type: boolean, description: Whether it paused itself after failures.}
        failuresInARow: {type: integer}
        nextTimes: {type: array, items: {type: string, format: date-time}, description: Also while it is paused.}
        skips: {type: array, items: {$ref: '#/components/schemas/Skip'}, description: Newest first. Only a GET of one template has them all.}
        warnings: {type: array, items: {type: string}, description: Only in the answer to a change.}
        changed: {type: boolean, description: Only in the answer to a change.}
        filled: {type: object, description: 'Only in the answer to a dry run: its next run''s request.'}

    Skip:
      description: Consecutive times that got no run.
      type: object
      required: [from, to, reason, time]
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        count: {type: integer, description: Absent if there were too many to count.}
        reason: {type: string, description: 'overlap, replaced, outage, too_old, paused, edited or id_taken.'}
        time: {type: string, format: date-time, description: When the last of them was skipped.}

    TemplatePage:
      type: object
      required: [templates, nextCursor]
      properties:
        templates: {type: array, items: {$ref: '#/components/schemas/Template'}}
        nextCursor: {type: [string, 'null'], description: Null on the last page.}

    RunPreview:
      type: object
      required: [template, nominalTime, request]
      properties:
        template: {type: string}
        nominalTime: {type: string, format: date-time}
        request: {type: object, description: With its placeholders filled in.}

    BackfillPreview:
      type: object
      required: [template, timeZone, total, toRun, times]
      properties:
        template: {type: string}
        timeZone: {type: string}
        total: {type: integer}
        toRun: {type: integer}
        times:
          description: The first 1,000.
          type: array
          items:
            type: object
            required: [time, before, runs]
            properties:
              time: {type: string, format: date-time}
              before: {type: string, enum: [none, running, succeeded, failed, unknown]}
              runs: {type: boolean}

    StepState:
      type: object
      required: [id, jobId, status, after]
      properties:
        id: {type: string}
        jobId: {$ref: '#/components/schemas/JobId'}
        status: {$ref: '#/components/schemas/Status'}
        after: {type: array, items: {type: string}, description: The steps that it waits for.}

    BackfillState:
      type: object
      required: [template, cron, timeZone, from, to, total, succeeded, failed, kept, failedBefore, running, failures]
      properties:
        template: {$ref: '#/components/schemas/JobId'}
        cron: {type: string}
        timeZone: {type: string}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        total: {type: integer}
        next: {type: string, format: date-time, description: The first time that has not had its turn.}
        succeeded: {type: integer}
        failed: {type: integer}
        kept: {type: integer, description: Times that had run already.}
        failedBefore: {type: integer, description: Those of them that had failed.}
        running: {type: array, items: {$ref: '#/components/schemas/JobId'}}
        failures: {type: array, items: {$ref: '#/components/schemas/JobId'}, description: The first 20.}

    CancelRequest:
      type: object
      required: [type, jobId]
      additionalProperties: false
      properties:
        type: {type: string, enum: [cancel]}
        jobId: {$ref: '#/components/schemas/JobId'}
        requestId: {$ref: '#/components/schemas/RequestId'}

    CancelManyRequest:
      description: Cancels the tenant's jobs that match. It needs a filter, or all.
      type: object
      required: [type]
      anyOf:
        - required: [where]
        - required: [all]
      additionalProperties: false
      properties:
        type: {type: string, enum: [cancel]}
        where:
          description: The filters of GET /api/jobs. None may be empty.
          type: object
          additionalProperties: {type: [string, array], minLength: 1, minItems: 1, items: {type: string, minLength: 1}}
        all: {type: boolean, default: false}
        dryRun: {type: boolean, default: false, description: Only names the jobs.}
        requestId: {$ref: '#/components/schemas/RequestId'}
      examples:
        - {type: cancel, where: {name: nightly, status: [pending]}}

    CancelReport:
      type: object
      required: [dryRun, count, jobIds]
      properties:
        dryRun: {type: boolean}
        count: {type: integer, description: 'How many jobs were cancelled, or would be.'}
        jobIds: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/JobId'}}

    MaintenanceRequest:
      description: Only on a topic in bobbin.topics.admin.
      type: object
      required: [type, paused]
      additionalProperties: false
      properties:
        type: {type: string, enum: [maintenance]}
        paused: {type: boolean}
        reason: {type: string, maxLength: 200}
        requestId: {$ref: '#/components/schemas/RequestId'}

    DispatchState:
      type: object
      required: [paused]
      properties:
        paused: {type: boolean}
        by: {type: string, description: Who paused or resumed it last.}
        since: {type: string, format: date-time}
        reason: {type: string}
        activeAttempts: {type: integer, description: Of all tenants. Only REST has it.}

    RerunRequest:
      allOf:
        - $ref: '#/components/schemas/RerunFields'
        - {type: object, required: [type, jobId]}

    RerunFields:
      description: Starts a finished job's request again under a new id.
      type: object
      additionalProperties: false
      properties:
        type: {type: string, enum: [rerun]}
        jobId: {$ref: '#/components/schemas/JobId'}
        requestId: {$ref: '#/components/schemas/RequestId'}
        downstream: {type: boolean, default: false, description: Also reruns the jobs that failed because this one did.}
        force: {type: boolean, default: false, description: Needed for a job that ended as OUTCOME_UNKNOWN.}

    JobExecutionResult:
      description: A job as it stands. Later versions may add fields.
      type: object
      required: [schemaVersion, jobId, tenant, status, attempt, progress, submitTime, applicationIds, counters, warnings, labels]
      properties:
        schemaVersion: {type: integer, enum: [1]}
        jobId: {$ref: '#/components/schemas/JobId'}
        requestId: {type: string, description: A rejection echoes it if it could be read.}
        tenant: {type: string, description: "'default' unless it is a named tenant's job."}
        type: {type: string, description: Absent from a rejection whose type could not be read.}
        name: {type: string}
        status: {$ref: '#/components/schemas/Status'}
        attempt: {type: integer, minimum: 0, description: 0 until the job starts.}
        engine: {$ref: '#/components/schemas/Engine'}
        queue: {type: string}
        progress: {type: number, minimum: 0, maximum: 1}
        submitTime: {type: string, format: date-time}
        startTime: {type: string, format: date-time}
        finishTime: {type: string, format: date-time, description: Present once the status is final.}
        durationMs: {type: integer, format: int64}
        applicationIds: {type: array, items: {type: string}}
        trackingUrl: {type: string, description: "YARN's page of the application that is running or has failed."}
        outputPath: {type: string}
        counters: {type: object, additionalProperties: {type: integer, format: int64}}
        usage: {$ref: '#/components/schemas/Usage'}
        warnings: {type: array, items: {type: string}}
        labels: {type: object, additionalProperties: {type: string}}
        waitingFor: {type: array, items: {type: string}, description: 'Ids of other jobs, or phrases such as "a free slot".'}
        stopping: {type: string, description: 'While its attempt is being stopped, the error code that says why, such as CANCELLED.'}
        rerunOf: {$ref: '#/components/schemas/JobId'}
        pipeline: {$ref: '#/components/schemas/JobId'}
        template: {type: string, description: Of a template's run.}
        templateVersion: {type: integer}
        nominalTime: {type: string, format: date-time, description: 'The time that a run, a pipeline or a step is for.'}
        steps: {type: array, items: {$ref: '#/components/schemas/StepState'}, description: Of a pipeline.}
        backfill: {$ref: '#/components/schemas/BackfillState'}
        answer:
          description: Of a template's change or a dry run that came over Kafka.
          anyOf:
            - $ref: '#/components/schemas/Template'
            - $ref: '#/components/schemas/RunPreview'
            - $ref: '#/components/schemas/BackfillPreview'
        submittedBy: {type: string, description: "The token's name, the OIDC subject, the request topic or the template. Of a rerun, who asked for it."}
        cancelledBy: {type: string, description: Who cancelled the job.}
        abandonedBy: {type: string, description: The admin who abandoned the job.}
        error: {$ref: '#/components/schemas/JobError'}
        totalWords: {type: integer, format: int64, description: Of a word count.}
        topWords: {type: array, items: {$ref: '#/components/schemas/WordFrequency'}, description: Of a word count.}
        manifestPath: {type: string, description: Of an ingest.}
        files: {type: array, items: {$ref: '#/components/schemas/IngestFile'}, description: Some of an ingest's files.}
        exitCode: {type: integer, description: Of a jar's or a Spark job's driver.}
        waits: {type: array, items: {$ref: '#/components/schemas/Wait'}, description: 'waitingFor as objects. Only in REST''s answer for one job.'}
        request: {type: object, description: As it was sent. Only in REST's answer for one job.}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}, description: Only in REST's answer for one job.}
        reruns: {type: array, items: {$ref: '#/components/schemas/JobId'}, description: Only in REST's answer for one job.}
        redoneAs:
          description: The rerun that has done its work since, or is doing it. Only over REST, and in a listing only for a job that did not succeed.
          type: object
          required: [jobId, status]
          properties:
            jobId: {$ref: '#/components/schemas/JobId'}
            status: {$ref: '#/components/schemas/Status'}
        dependencies: {type: array, items: {$ref: '#/components/schemas/JobId'}, description: 'The jobs that it runs after, which for a rerun can be reruns. Only in REST''s answer for one job.'}
        stuck: {type: boolean, description: Present if only an admin can end it. Only in REST's answer for one job.}
        downstream: {type: array, items: {$ref: '#/components/schemas/JobId'}, description: Only in REST's answer to a rerun.}

    Usage:
      description: What YARN gave to an ended job's containers, over all attempts and with a driver's own applications.
      type: object
      required: [vcoreSeconds, memoryMbSeconds]
      properties:
        vcoreSeconds: {type: integer, format: int64, minimum: 0}
        memoryMbSeconds: {type: integer, format: int64, minimum: 0}

    Attempt:
      type: object
      required: [attempt, startTime]
      properties:
        attempt: {type: integer, minimum: 1}
        startTime: {type: string, format: date-time}
        finishTime: {type: string, format: date-time}
        applicationId: {type: string}
        trackingUrl: {type: string}
        error: {$ref: '#/components/schemas/JobError'}

    Wait:
      type: object
      required: [kind, text, jobs]
      properties:
        kind: {type: string, description: 'job, turn, pipeline, data, slot, claim, retry, outage or maintenance. Later versions may add kinds.'}
        text: {type: string, description: Its entry in waitingFor.}
        jobs: {type: array, items: {$ref: '#/components/schemas/JobId'}, description: The jobs that the text names.}

    WordFrequency:
      type: object
      required: [word, count]
      properties:
        word: {type: string}
        count: {type: integer, format: int64}

    IngestFile:
      type: object
      required: [source, size, outcome]
      properties:
        source: {type: string}
        target: {type: string, description: Relative to outputPath.}
        size: {type: integer, format: int64}
        time: {type: string, format: date-time}
        checksum: {type: string}
        outcome: {type: string, enum: [pending, copied, inherited, skipped, deferred, ignored, failed]}
        change: {type: string, enum: [new, replaced, compared], description: 'What copying it did, or would do, to the output.'}
        copyTime: {type: string, format: date-time, description: The time of its copy.}
        copiedBy: {$ref: '#/components/schemas/JobId'}
        note: {type: string}

    JobError:
      type: object
      required: [code, message]
      properties:
        code: {$ref: '#/components/schemas/ErrorCode'}
        message: {type: string, description: The cause and the remedy.}

    JobPage:
      type: object
      required: [jobs, nextCursor]
      properties:
        jobs: {type: array, items: {$ref: '#/components/schemas/JobExecutionResult'}}
        nextCursor: {type: [string, 'null'], description: Null on the last page.}

    Session:
      type: object
      required: [role, tenants]
      properties:
        name: {type: string, description: Absent without authentication.}
        role: {type: string, enum: [reader, submitter, editor, admin]}
        tenants: {type: array, items: {type: string}, description: Those that the caller may act for.}
        usualTenant: {type: string, description: The one that it acts for without the Bobbin-Tenant header.}

    LogPage:
      type: object
      required: [jobId, attempt, text, skippedBytes, cursor, more, ended]
      properties:
        jobId: {$ref: '#/components/schemas/JobId'}
        attempt: {type: integer, description: The attempt that printed the text.}
        text: {type: string, description: It can start and end in the middle of a line.}
        skippedBytes: {type: integer, description: How much came before the text and is no longer kept.}
        cursor: {type: string, description: 'For the next call, to any replica.'}
        more: {type: boolean, description: The next call need not wait.}
        ended: {type: boolean, description: 'The job has ended, and this is the last of its output.'}

    OutputListing:
      type: object
      required: [jobId, outputPath, files, nextCursor]
      properties:
        jobId: {$ref: '#/components/schemas/JobId'}
        outputPath: {type: string}
        files:
          type: array
          items:
            type: object
            required: [name, size]
            properties:
              name: {type: string, description: Its path below outputPath.}
              size: {type: integer, format: int64}
              modifiedTime: {type: string, format: date-time}
        nextCursor: {type: [string, 'null'], description: Null on the last page.}

    WordMatches:
      type: object
      required: [jobId, words, matches, nextCursor]
      properties:
        jobId: {$ref: '#/components/schemas/JobId'}
        words: {type: array, items: {$ref: '#/components/schemas/WordFrequency'}, description: The most frequent first.}
        matches: {type: integer, format: int64, description: 'How many words match in what this call has read, shown or not.'}
        nextCursor: {type: [string, 'null'], description: Null once the whole result has been read.}

    Upload:
      type: object
      required: [uploadId, path, size, expireTime]
      properties:
        uploadId: {type: string}
        path: {type: string, description: For a word count's inputPaths.}
        size: {type: integer, format: int64}
        expireTime: {type: string, format: date-time, description: It stays longer while a job that names it has not ended.}

    UploadRoom:
      type: object
      required: [maxSize, freeSize]
      properties:
        maxSize: {type: integer, format: int64, description: The most bytes in one file.}
        freeSize: {type: integer, format: int64, description: What is left of the tenant's total.}
        uploads: {type: array, items: {$ref: '#/components/schemas/Upload'}, description: 'Only with list=true. The oldest comes first.'}

    Problem:
      description: As in RFC 9457.
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: The cause and the remedy.}
        code: {$ref: '#/components/schemas/ErrorCode'}
        jobId: {$ref: '#/components/schemas/JobId'}

    RequestId:
      description: Becomes the job's id. The same request under the same id starts nothing; a different one is a CONFLICT.
      type: string
      pattern: *id-form

    JobId:
      description: A requestId or a generated id. That of a named tenant's job starts with the tenant and a tilde.
      type: string
      pattern: '^([^~]+~)?[A-Za-z0-9][A-Za-z0-9._-]{0,79}$'

    Duration:
      description: A number with a unit, or ISO 8601.
      type: string
      examples: [90s, 2h, PT1H30M]

    DateOrTime:
      description: Without an offset it is in the template's zone.
      type: string
      examples: ['2027-05-20', '2027-05-20T02:30', '2027-05-20T02:30:00+08:00']

    Moment:
      description: A date, a time, or a duration ago.
      type: string
      examples: ['2027-05-20', '2027-05-20T14:30:00Z', 36h]

    Engine:
      description: With `auto`, a result has the engine that was chosen, once one has been.
      type: string
      enum: [yarn, local, auto]

    Status:
      description: The last four are final.
      type: string
      enum: [PENDING, RUNNING, SUCCEEDED, FAILED, KILLED, REJECTED]

    ErrorCode:
      type: string
      enum:
        [INVALID_REQUEST, REQUEST_TOO_LARGE, REQUEST_EXPIRED, FORBIDDEN, CONFLICT, JOB_NOT_FOUND, TEMPLATE_NOT_FOUND, TOO_MANY_JOBS,
         INPUT_NOT_FOUND, INPUT_TOO_LARGE, INPUT_UNREADABLE, OUTPUT_EXISTS, TRANSFER_FAILED, SUBMISSION_FAILED,
         TASK_FAILED, TIMEOUT, CANCELLED, DEPENDENCY_FAILED, OUTCOME_UNKNOWN, INTERNAL_ERROR]

    TraceHeaders:
      description: A request's come back on its events, its result and its rejection.
      type: object
      properties: &trace-headers
        traceparent: {type: string, maxLength: 1024}
        tracestate: {type: string, maxLength: 1024}
        baggage: {type: string, maxLength: 8192}
        correlation-id: {type: string, maxLength: 1024}
        kafka_correlationId: {type: string, maxLength: 1024, description: Any bytes.}

    RequestHeaders:
      type: object
      properties:
        <<: *trace-headers
        kafka_replyTopic: {type: string, description: The result also goes there. The operator must have allowed it.}
        kafka_replyPartition: {type: string, description: 'Four bytes, big-endian, or decimal digits.'}
        ce_id: {type: string, description: A CloudEvent's id. It stands in for a missing requestId.}

    DeadLetterHeaders:
      description: These come besides the request's own.
      type: object
      required: [bobbin-error-code, bobbin-error-message, bobbin-job-id, bobbin-origin]
      properties:
        bobbin-error-code: {$ref: '#/components/schemas/ErrorCode'}
        bobbin-error-message: {type: string}
        bobbin-job-id: {$ref: '#/components/schemas/JobId'}
        bobbin-origin: {type: string, enum: [kafka, rest]}
        bobbin-origin-topic: {type: string}
        bobbin-origin-partition: {type: string}
        bobbin-origin-offset: {type: string}
        bobbin-truncated: {type: string, description: Present if the record was too large to keep whole.}
        bobbin-masked: {type: string, description: 'Present if *** stands for a password in the key, the value or a header.'}
        <<: *trace-headers
