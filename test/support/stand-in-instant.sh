#!/bin/sh
# A `claude -p` that finishes at once and calls no model, so that a benchmark times aweek alone. It starts no process,
# and names no conversation, so it is never reminded to report.
[ -z "$STAND_IN_LOG" ] || echo "$AWEEK_TASK_ID" >> "$STAND_IN_LOG"
read -r initialize
echo '{"type":"control_response","response":{"subtype":"success","request_id":"initialize"}}'
read -r prompt
echo '{"type":"assistant","message":{"id":"msg_1","model":"instant","content":[{"type":"text","text":"Done."}]}}'
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done.","modelUsage":{"instant":{"inputTokens":100,"outputTokens":10}}}'
