openapi: 3.1.0
info:
  title: Bobbin
  version: set when served
  description: Starts and follows Hadoop jobs. Any replica answers.
servers:
  - url: /
security:
  - {}
  - bearer: []
paths:
  /api/jobs:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    post:
      operationId: submit
      summary: Send a request
      parameters: &trace
        - {name: traceparent, in: header, schema: {type: string}, description: Comes back on the job's Kafka records.}
        - {name: tracestate, in: header, schema: {type: string}, description: Comes back on the job's Kafka records.}
        - {name: baggage, in: header, schema: {type: string}, description: Comes back on the job's Kafka records.}
        - {name: ce-id, in: header, schema: {type: string}, description: A CloudEvent's id. It stands in for a missing requestId.}
        - {name: correlation-id, in: header, schema: {type: string}, description: Comes back on the job's Kafka records.}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/Request'}
      responses: &decided
        '200': {$ref: '#/components/responses/Unchanged'}
        '202': {$ref: '#/components/responses/Accepted'}
        '400': {$ref: '#/components/responses/Invalid'}
        '401': {$ref: '#/components/responses/Unauthenticated'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '408': {$ref: '#/components/responses/TooSlow'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '429': {$ref: '#/components/responses/Busy'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: list
      summary: List jobs, newest first
      parameters:
        - name: status
          in: query
          explode: false
          schema: {type: array, items: {$ref: 'schemas.yaml#/components/schemas/Status'}}
        - {name: type, in: query, schema: {type: string}}
        - {name: name, in: query, schema: {type: string}}
        - {name: template, in: query, schema: {type: string}, description: 'The runs of this template, without their steps.'}
        - {name: label, in: query, schema: {type: array, items: {type: string}}, description: 'KEY=VALUE or KEY. All must match.'}
        - {name: search, in: query, schema: {type: string}, description: 'Up to 10 words, each a part of the id, the name or a label.'}
        - &since {name: since, in: query, schema: {type: string}, description: 'A time, or a duration ago.'}
        - &ended {name: endedSince, in: query, schema: {type: string}, description: Leaves out the jobs that had ended before this.}
        - &steps {name: steps, in: query, schema: {type: boolean, default: true}, description: 'With false, the steps of pipelines are left out.'}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - {name: cursor, in: query, schema: {type: string}, description: An earlier page's nextCursor.}
      responses:
        '200':
          description: A page of jobs.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/JobPage'}
        '400': {$ref: '#/components/responses/Invalid'}
        <<: &unanswered
          '401': {$ref: '#/components/responses/Unauthenticated'}
          '403': {$ref: '#/components/responses/Forbidden'}
          '503': {$ref: '#/components/responses/Unavailable'}
  /api/jobs/{jobId}:
    parameters: &job
      - {$ref: '#/components/parameters/Tenant'}
      - {name: jobId, in: path, required: true, schema: {$ref: 'schemas.yaml#/components/schemas/JobId'}}
    get: &status
      operationId: status
      summary: Get a job, or wait for its end
      parameters:
        - name: wait
          in: query
          schema: {$ref: 'schemas.yaml#/components/schemas/Duration'}
          description: Answers as soon as the job ends, or after this long. At most 10 minutes.
      responses:
        '200':
          description: The result so far, with its request and attempts.
          content: &result
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/JobExecutionResult'}
        '400': {$ref: '#/components/responses/Invalid'}
        '404': {$ref: '#/components/responses/NotFound'}
        <<: *unanswered
  /api/jobs/{jobId}/cancel:
    parameters: *job
    post:
      operationId: cancel
      summary: Stop a job
      parameters: *trace
      responses: *decided
  /api/jobs/{jobId}/abandon:
    parameters: *job
    post:
      operationId: abandon
      summary: End a job that is stuck in publishing or stopping
      description: It needs the role admin.
      parameters: *trace
      responses: *decided
  /api/jobs/{jobId}/rerun:
    parameters: *job
    post:
      operationId: rerun
      summary: Start a finished job's request again
      parameters: *trace
      requestBody:
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/RerunFields'}
      responses: *decided
  /api/jobs/{jobId}/logs:
    parameters: *job
    get:
      operationId: logs
      summary: Get a job's attempts, its exception and the end of its driver's output
      responses:
        '200':
          description: The log.
          content:
            text/plain:
              schema: {type: string}
        '404': {$ref: '#/components/responses/NotFound'}
        <<: *unanswered
  /api/jobs/{jobId}/steps:
    parameters: *job
    get:
      operationId: steps
      summary: Get the results so far of a pipeline's steps
      responses:
        '200':
          description: Those that are still remembered. Any other type of job has none.
          content:
            application/json:
              schema: {type: array, items: {$ref: 'schemas.yaml#/components/schemas/JobExecutionResult'}}
        '404': {$ref: '#/components/responses/NotFound'}
        <<: *unanswered
  /api/jobs/{jobId}/downstream:
    parameters: *job
    get:
      operationId: downstream
      summary: List the jobs that a rerun with downstream would also run again
      responses:
        '200':
          description: Their ids, in order of arrival.
          content:
            application/json:
              schema: {type: array, items: {$ref: 'schemas.yaml#/components/schemas/JobId'}}
        '404': {$ref: '#/components/responses/NotFound'}
        <<: *unanswered
  /api/check:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    post:
      operationId: check
      summary: Check a request's fields and grants, and record nothing
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/Request'}
      responses:
        '200':
          description: The error for which it would be rejected, if there is one.
          content:
            application/json:
              schema:
                type: object
                properties:
                  error: {$ref: 'schemas.yaml#/components/schemas/JobError'}
        <<: *unanswered
  /api/counts:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    get:
      operationId: counts
      summary: Count jobs by status
      parameters:
        - {name: type, in: query, schema: {type: string}}
        - *since
        - *ended
        - *steps
      responses:
        '200':
          description: The number of jobs for each status.
          content:
            application/json:
              schema: {type: object, additionalProperties: {type: integer}}
        '400': {$ref: '#/components/responses/Invalid'}
        <<: *unanswered
  /api/session:
    get:
      operationId: session
      summary: Get the caller's name, role and tenants
      responses:
        '200':
          description: The caller.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/Session'}
        <<: *unanswered
  /api/session/end:
    post:
      operationId: signOut
      summary: End a browser's OIDC session
      responses:
        '200':
          description: The session has ended, or there was none.
          content:
            application/json:
              schema:
                type: object
                properties:
                  providerUrl: {type: string, description: Where the browser can end its session with the provider too.}
  /api/jobs/{jobId}/logs/live:
    parameters: *job
    get:
      operationId: liveLog
      summary: Get what a job's driver has printed since the last call
      description: Call it again with the answer's cursor, at once while `more` is true and otherwise after a second, until `ended`.
      parameters:
        - {name: cursor, in: query, schema: {type: string}, description: 'An earlier answer''s cursor. Without one, it starts at the first attempt''s start.'}
        - {name: tail, in: query, schema: {type: integer, minimum: 0}, description: 'Without a cursor: start this many bytes before the end of the latest attempt''s output.'}
      responses:
        '200':
          description: The next piece, which is empty if nothing new was printed.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/LogPage'}
        '400': {$ref: '#/components/responses/Invalid'}
        '404': {$ref: '#/components/responses/NotFound'}
        <<: *unanswered
  /api/cancel:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    post:
      operationId: cancelMany
      summary: Cancel every job that a listing's filters match
      description: It takes every filter of GET /api/jobs, and needs one of them or all=true. An empty filter is refused.
      parameters:
        - {name: status, in: query, explode: false, schema: {type: array, items: {$ref: 'schemas.yaml#/components/schemas/Status'}}}
        - {name: type, in: query, schema: {type: string}}
        - {name: name, in: query, schema: {type: string}}
        - {name: template, in: query, schema: {type: string}}
        - {name: label, in: query, schema: {type: array, items: {type: string}}}
        - {name: search, in: query, schema: {type: string}}
        - *since
        - *steps
        - {name: all, in: query, schema: {type: boolean, default: false}}
        - {name: dryRun, in: query, schema: {type: boolean, default: false}, description: Only names the jobs.}
      responses:
        '200':
          description: The jobs that were cancelled. One that was running may still be stopping.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/CancelReport'}
        '400': {$ref: '#/components/responses/Invalid'}
        <<: *unanswered
  /api/dispatch:
    get:
      operationId: dispatch
      summary: Get whether dispatch is paused for maintenance
      responses: &dispatch
        '200':
          description: The state of dispatch.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/DispatchState'}
        <<: *unanswered
  /api/dispatch/pause:
    post: &pause
      operationId: pauseDispatch
      summary: Start maintenance, in which requests are taken and nothing new starts
      description: It needs the role admin.
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {reason: {type: string, maxLength: 200}}}
      responses:
        <<: *dispatch
        '400': {$ref: '#/components/responses/Invalid'}
  /api/dispatch/resume:
    post:
      <<: *pause
      operationId: resumeDispatch
      summary: End maintenance
  /api/jobs/{jobId}/output:
    parameters: *job
    get:
      operationId: listOutput
      summary: List the files that an ended job has made
      parameters:
        - &cursor {name: cursor, in: query, schema: {type: string}, description: An earlier answer's nextCursor.}
      responses:
        '200':
          description: Up to 1,000 files, sorted by name.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/OutputListing'}
        '404': {$ref: '#/components/responses/NoOutput'}
        '409': {$ref: '#/components/responses/OtherOutput'}
        <<: *unanswered
  /api/jobs/{jobId}/output/{name}:
    parameters: *job
    get:
      operationId: downloadOutput
      summary: Download one of a job's files
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, description: 'As it is listed, with its slashes.'}
        - {name: Range, in: header, schema: {type: string}, description: 'One range, such as bytes=0-1023 or bytes=-1024.'}
        - {name: If-Range, in: header, schema: {type: string}, description: An earlier answer's ETag.}
      responses:
        '200':
          description: The whole file, as an attachment.
          content: &bytes
            application/octet-stream:
              schema: {type: string, format: binary}
        '206': {description: The range., content: *bytes}
        '404': {$ref: '#/components/responses/NoOutput'}
        '409': {$ref: '#/components/responses/OtherOutput'}
        '416': {description: The range lies outside the file.}
        <<: *unanswered
  /api/jobs/{jobId}/words:
    parameters: *job
    get:
      operationId: searchWords
      summary: Search a word count's result
      description: One call reads up to 128 MB of the result. While there is a nextCursor, call again and merge the answers.
      parameters:
        - {name: q, in: query, schema: {type: string}, description: 'In any letter case. Without it, every word matches.'}
        - {name: match, in: query, schema: {type: string, enum: [contains, prefix, exact], default: contains}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - *cursor
      responses:
        '200':
          description: The most frequent words that match.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/WordMatches'}
        '400': {$ref: '#/components/responses/Invalid'}
        '404': {$ref: '#/components/responses/NoOutput'}
        '409': {$ref: '#/components/responses/OtherOutput'}
        <<: *unanswered
  /api/uploads:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    post:
      operationId: upload
      summary: Store a file for a while, to count its words
      parameters:
        - {name: name, in: query, schema: {type: string, default: upload}, description: The file's name.}
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: 'The same key, name and content get the same path again.'}
      requestBody:
        description: The file itself, not a form.
        required: true
        content: *bytes
      responses:
        '201':
          description: The whole file is stored.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/Upload'}
        '400': {$ref: '#/components/responses/Invalid'}
        '408': {$ref: '#/components/responses/TooSlow'}
        '413': {$ref: '#/components/responses/NoRoom'}
        <<: *unanswered
    get:
      operationId: uploadRoom
      summary: Get how much the tenant may upload
      parameters:
        - {name: list, in: query, schema: {type: boolean, default: false}, description: Also lists the tenant's uploads.}
      responses:
        '200':
          description: The limits.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/UploadRoom'}
        <<: *unanswered
  /api/uploads/{uploadId}:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
      - {name: uploadId, in: path, required: true, schema: {type: string}}
    delete:
      operationId: deleteUpload
      summary: Delete an upload before it expires
      responses:
        '204': {description: It is gone.}
        '404': {$ref: '#/components/responses/NoUpload'}
        <<: *unanswered
  /api/wordcount/submit:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    post:
      operationId: submitWordCount
      summary: Send a word count, whose type may be left out
      parameters: *trace
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/WordCountFields'}
      responses: *decided
  /api/wordcount/status/{jobId}:
    parameters: *job
    get:
      <<: *status
      operationId: wordCountStatus
  /api/templates:
    parameters:
      - {$ref: '#/components/parameters/Tenant'}
    get:
      operationId: listTemplates
      summary: List templates by name
      parameters:
        - {name: search, in: query, schema: {type: string}, description: A part of the name.}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
        - {name: cursor, in: query, schema: {type: string}, description: An earlier page's nextCursor.}
      responses:
        '200':
          description: A page of templates.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/TemplatePage'}
        '400': {$ref: '#/components/responses/Invalid'}
        <<: *unanswered
  /api/templates/{name}:
    parameters: &template
      - {$ref: '#/components/parameters/Tenant'}
      - {name: name, in: path, required: true, schema: {type: string}}
    get:
      operationId: template
      summary: Get a template, with its next times
      parameters:
        - {name: after, in: query, schema: {$ref: 'schemas.yaml#/components/schemas/DateOrTime'}, description: Now unless given.}
        - {name: count, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 5}}
      responses: &template-answer
        '200':
          description: The template.
          content:
            application/json:
              schema: {$ref: 'schemas.yaml#/components/schemas/Template'}
        '400': {$ref: '#/components/responses/Invalid'}
        '404': {$ref: '#/components/responses/NotFound'}
        <<: *unanswered
    put:
      operationId: applyTemplate
      summary: Create or replace a template
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/TemplateFields'}
      responses: &template-changed
        <<: *template-answer
        '408': {$ref: '#/components/responses/TooSlow'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
    delete:
      operationId: deleteTemplate
      summary: Delete a template with its history; its runs go on
      responses: *template-changed
  /api/templates/{name}/pause:
    parameters: *template
    post:
      operationId: pauseTemplate
      summary: Pause a template's schedule
      requestBody:
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/PauseFields'}
      responses: *template-changed
  /api/templates/{name}/resume:
    parameters: *template
    post:
      operationId: resumeTemplate
      summary: Resume a template's schedule from now on
      responses: *template-changed
  /api/templates/{name}/run:
    parameters: *template
    post:
      operationId: runTemplate
      summary: Start a template's request
      parameters: *trace
      requestBody:
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/RunFields'}
      responses:
        <<: *decided
        '200':
          description: A repeat's result so far, or what a dry run would send.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: 'schemas.yaml#/components/schemas/JobExecutionResult'
                  - $ref: 'schemas.yaml#/components/schemas/RunPreview'
  /api/templates/{name}/backfill:
    parameters: *template
    post:
      operationId: backfillTemplate
      summary: Run a template for a range of its schedule's times
      parameters: *trace
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: 'schemas.yaml#/components/schemas/BackfillFields'}
      responses:
        <<: *decided
        '200':
          description: A repeat's result so far, or what a dry run would do.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: 'schemas.yaml#/components/schemas/JobExecutionResult'
                  - $ref: 'schemas.yaml#/components/schemas/BackfillPreview'
components:
  parameters:
    Tenant:
      {name: Bobbin-Tenant, in: header, schema: {type: string}, description: 'The tenant to act for, if the roles allow several.'}
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: Needed when the service has authentication on.}
  responses:
    Accepted:
      description: The request is durable. The result so far.
      headers:
        Location: {schema: {type: string}, description: The job's address.}
      content: *result
    Unchanged:
      description: A repeat, or a cancel of a job that has now ended. The result so far.
      content: *result
    Invalid:
      description: The request is not valid.
      content: &problem
        application/problem+json:
          schema: {$ref: 'schemas.yaml#/components/schemas/Problem'}
    Unauthenticated: {description: The token is missing or wrong., content: *problem}
    Forbidden: {description: 'The caller''s roles, or the operator''s lists, do not allow it.', content: *problem}
    NotFound: {description: 'No job has that id, or no template that name.', content: *problem}
    Conflict: {description: 'The id belongs to another request, or the job is in the wrong state.', content: *problem}
    NoOutput: {description: 'There is no such job or file, or the job has no output.', content: *problem}
    OtherOutput: {description: 'The job has not ended, or its output has since been replaced.', content: *problem}
    NoUpload: {description: The tenant has no upload of that id., content: *problem}
    NoRoom: {description: 'The file is too large, or the tenant''s room is used up. Nothing was stored.', content: *problem}
    TooSlow: {description: The body did not arrive in time. Nothing was recorded., content: *problem}
    TooLarge: {description: The request is over 256 KB., content: *problem}
    Busy: {description: Too many jobs are waiting. Nothing was recorded., content: *problem}
    Unavailable:
      description: Kafka or the dispatcher did not answer, or the replica has too many calls. A request may still take effect; send it again with the same requestId.
      content: *problem
