# Each night, pulls a server's new files and counts the words in them.
name: nightly
params:
  server: partner
  source: /out
  raw: results/raw
  results: results/partner
schedule:
  cron: "30 2 * * *"
  timeZone: UTC
  # One pull brings all that is new, however many nights were missed.
  catchUp: latest
  pauseAfterFailures: 5
request:
  type: pipeline
  steps:
    - id: pull
      type: ftp-ingest
      server: "{{params.server}}"
      sourcePath: "{{params.source}}"
      outputPath: "{{params.raw}}"
      minAge: 10m
    - id: count
      type: wordcount
      inputFrom: pull
      outputPath: "{{params.results}}"
      outputLayout: daily
