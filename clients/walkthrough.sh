#!/bin/sh
# Three trials through the HTTP API, with curl as operator, robot and participant in turn.
# It presses Send and stores made-up answers, so use a new study with no robot attached:
#
#     polar serve practice.polar &
#     sh walkthrough.sh http://127.0.0.1:8000
#
# Beyond loopback, put the operator's token in POLAR_TOKEN.
set -eu
url=${1:-http://127.0.0.1:8000}

api() {  # api PATH [JSON]
    curl -sS --noproxy '*' -H "Authorization: Bearer ${POLAR_TOKEN:-}" -H 'Content-Type: application/json' \
        ${2:+--data "$2"} "$url/api/$1"
}

field() {  # field JSON KEY...  (jq would do as well)
    python3 -c 'import functools, json, sys
print(json.dumps(functools.reduce(dict.__getitem__, sys.argv[2:], json.loads(sys.argv[1]))))' "$@"
}

send_and_collect() {
    # The operator looks at the open question and sends its trial.
    state=$(api state)
    question=$(field "$state" question id)
    trial=$(field "$state" question current number)
    about="\"question\": $question, \"trial\": $trial"
    echo "trial $trial: $(field "$(api send "{$about}")" question stage)"

    # The robot's request returns as soon as something has been sent.
    echo "the robot runs $(field "$(api next '{"wait": 30}')" release action)"
}

# The first trial has nothing to be compared with, so its question is closed with no answers.
send_and_collect
echo "reported: $(field "$(api ran "{$about}")" question stage)"
api answer "{\"question\": $question}" >/dev/null
first=$trial

# The second is better than the first. Answers name trials by number.
send_and_collect
answer="{\"question\": $question, \"answers\": [{\"kind\": \"preference\", \"winner\": $trial, \"loser\": $first}]}"
echo "too early: $(field "$(api answer "$answer")" error)"
api ran "{$about}" >/dev/null
api answer "$answer" >/dev/null

# A retry is refused, and stores nothing.
echo "a second time: $(field "$(api answer "$answer")" kind)"

# In the third, the robot falls.
send_and_collect
api failed "{$about, \"note\": \"fell at the second step\"}" >/dev/null

echo "best so far: $(field "$(api status)" best)"
