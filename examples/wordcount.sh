#!/usr/bin/env bash
# Sends a word count with kcat and prints its result. Needs kcat and jq.
set -euo pipefail
input=${1:?Usage: wordcount.sh INPUT OUTPUT} output=${2:?Usage: wordcount.sh INPUT OUTPUT}
brokers=${KAFKA_BOOTSTRAP_SERVERS:-127.0.0.1:9092}
id=kcat-$(date +%s)-$RANDOM
since=$((($(date +%s) - 60) * 1000)) # A minute early, in case the service's clock is behind.

jq -nc --arg id "$id" --arg input "$input" --arg output "$output" \
  '{type: "wordcount", requestId: $id, inputPaths: [$input], outputPath: $output, top: 3}' |
  kcat -b "$brokers" -P -t bobbin.requests

# Matched by requestId, because a rejection has a jobId of its own.
result=
until [[ $result ]]; do
  sleep 1
  result=$(kcat -b "$brokers" -C -t bobbin.results -X isolation.level=read_committed -o "s@$since" -e -q |
    jq -c --arg id "$id" 'select(.requestId == $id)')
done
echo "$result"
[[ $(jq -r .status <<<"$result") == SUCCEEDED ]]
