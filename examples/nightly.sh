#!/usr/bin/env bash
# Pulls a server's new files and counts the words in them. If either job fails, a report is piped to the command in $ALERT.
set -uo pipefail
usage="Usage: nightly.sh SERVER SOURCE RAW_FOLDER RESULT_FOLDER"
server=${1:?$usage} source=${2:?$usage} raw=${3:?$usage} results=${4:?$usage}

# With the date in their ids, a second run on the same day starts nothing and reports on the first.
pull=pull-$server-$(date +%F)
count=count-$server-$(date +%F)

# One name keeps tomorrow's pull from replacing a file before today's count has read it.
# Both are sent before any waiting, so the count runs even if this machine goes down meanwhile.
run() {
  bobbin ftp-ingest "$server" "$source" -o "$raw" --min-age 10m --id "$pull" --name "feed-$server" || return
  bobbin wordcount --from "$pull" -o "$results" --layout daily --id "$count" --name "feed-$server"
  bobbin status "$pull" --wait && bobbin status "$count" --wait
}

if report=$(run 2>&1); then
  echo "$report"
else
  printf '%s\n\n%s\n' "The nightly pull from $server failed." "$report" | sh -c "${ALERT:-cat >&2}"
  exit 1
fi
