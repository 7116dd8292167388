asyncapi: 3.0.0
info:
  title: Bobbin
  version: set when served
  description: >-
    Runs a Hadoop job for each request and answers with exactly one result. Read what Bobbin sends with
    isolation.level=read_committed. A tenant has request and result topics of its own, with the same messages.
defaultContentType: application/json
channels:
  requests:
    address: bobbin.requests
    description: Requests, with any key or none. Order holds within a partition. A request may have Schema Registry framing, or be the data of a CloudEvent.
    messages:
      request:
        headers: {$ref: 'schemas.yaml#/components/schemas/RequestHeaders'}
        payload: {$ref: 'schemas.yaml#/components/schemas/Request'}
  results:
    address: bobbin.results
    description: Each job's final result, once. A rejection has a generated jobId, so match results by requestId.
    messages:
      result: {$ref: '#/components/messages/result'}
  events:
    address: bobbin.events
    description: A result at each change of status, progress at most once a second, and the answer to a repeat or a cancel.
    messages:
      result: {$ref: '#/components/messages/result'}
  deadLetters:
    address: bobbin.dead-letter
    description: Each rejected request, byte for byte.
    messages:
      deadLetter:
        contentType: application/octet-stream
        headers: {$ref: 'schemas.yaml#/components/schemas/DeadLetterHeaders'}
  replies:
    description: The topic that a request names in kafka_replyTopic. It gets the answer at least once.
    messages:
      result: {$ref: '#/components/messages/result'}
      cancelReport:
        payload: {$ref: 'schemas.yaml#/components/schemas/CancelReport'}
      dispatchState:
        payload: {$ref: 'schemas.yaml#/components/schemas/DispatchState'}
operations:
  takeRequest:
    action: receive
    channel: {$ref: '#/channels/requests'}
    reply:
      address: {location: '$message.header#/kafka_replyTopic'}
      channel: {$ref: '#/channels/replies'}
  sendResult: {action: send, channel: {$ref: '#/channels/results'}}
  sendEvent: {action: send, channel: {$ref: '#/channels/events'}}
  sendDeadLetter: {action: send, channel: {$ref: '#/channels/deadLetters'}}
components:
  messages:
    result:
      headers: {$ref: 'schemas.yaml#/components/schemas/TraceHeaders'}
      correlationId: {location: '$message.header#/correlation-id'}
      payload: {$ref: 'schemas.yaml#/components/schemas/JobExecutionResult'}
      bindings:
        kafka:
          key: {type: string, description: The jobId.}
