#!/bin/sh
# A `claude -p` that finishes at once and calls no model, so that a benchmark times aweek alone. It names no
# conversation, so it is never reminded to report. With STAND_IN_WAIT_SEC it first waits, as if for a model.
[ -z "$STAND_IN_LOG" ] || echo "$AWEEK_TASK_ID" >> "$STAND_IN_LOG"
read -r initialize
echo '{"type":"control_response","response":{"subtype":"success","request_id":"initialize"}}'
read -r prompt
[ -z "$STAND_IN_WAIT_SEC" ] || sleep "$STAND_IN_WAIT_SEC"
echo '{"type":"assistant","message":{"id":"msg_1","model":"instant","content":[{"type":"text","text":"Done."}]}}'
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done.","modelUsage":{"instant":{"inputTokens":100,"outputTokens":10}}}'
