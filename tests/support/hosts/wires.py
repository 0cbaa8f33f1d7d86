"""The four model protocols that the hosts speak.

A reader yields `(role, text)` for a request's messages, where the role is "system", "user",
"assistant" or the id of the call that the text answers. A writer turns one turn into stream events.
"""

import json
import uuid


def _text(value):
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, dict):
        return value.get("text") or value.get("encrypted_content") or json.dumps(value, ensure_ascii=False)
    return value or ""


def _split(turn):
    return (turn, []) if isinstance(turn, str) else (None, turn)


def tool_names(body):
    declared = list(body.get("tools") or [])
    for item in body.get("input", []):
        declared += item.get("tools", []) if item.get("type") == "additional_tools" else []
    return list(_names(declared))


def _names(tools):
    for tool in tools:
        if group := tool.get("functionDeclarations") or tool.get("tools"):
            yield from _names(group)
        else:
            yield (tool.get("function") or tool.get("custom") or tool).get("name") or tool.get("type")


def read_messages(body):
    yield "system", _text(body.get("system"))
    for message in body["messages"]:
        content = message.get("content")
        for block in content if isinstance(content, list) else [content]:
            if isinstance(block, dict) and block.get("type") == "tool_result":
                yield block["tool_use_id"], _text(block.get("content"))
            else:
                yield message.get("tool_call_id", message["role"]), _text(block)


def read_responses(body):
    yield "system", body.get("instructions") or ""
    for item in body.get("input", []):
        kind = item.get("type", "message")
        if kind.endswith("_output"):
            yield item["call_id"], _text(item.get("output"))
        elif kind.endswith("_call"):
            yield "assistant", ""
        elif "content" in item:
            yield item.get("role", "user"), _text(item["content"])


def read_gemini(body):
    yield "system", _text(body.get("systemInstruction", {}).get("parts"))
    for item in body.get("contents", []):
        for part in item.get("parts", []):
            if reply := part.get("functionResponse"):
                yield reply.get("id", ""), _text(list(reply["response"].values()))
            else:
                yield "assistant" if item["role"] == "model" else "user", part.get("text", "")


def write_anthropic(turn):
    text, calls = _split(turn)
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": "scripted"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": usage}}
    blocks = [
        (
            {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call.input)},
        )
        for call in calls
    ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def write_chat(turn):
    text, calls = _split(turn)
    delta = {"role": "assistant", "content": text}
    for index, call in enumerate(calls):
        function = {"name": call.tool, "arguments": json.dumps(call.input)}
        delta.setdefault("tool_calls", []).append(
            {"index": index, "id": call.id, "type": "function", "function": function}
        )
    yield {
        "id": f"chat_{uuid.uuid4().hex}",
        "object": "chat.completion.chunk",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }
    yield "[DONE]"


def write_responses(turn):
    text, calls = _split(turn)
    said = {"type": "output_text", "text": text, "annotations": []}
    items = [*map(_response_call, calls)] or [{"type": "message", "role": "assistant", "content": [said]}]
    response = {"id": f"resp_{uuid.uuid4().hex}", "object": "response", "model": "scripted", "output": []}
    yield {"type": "response.created", "response": response}
    for index, item in enumerate(items):
        item.update(id=f"item_{uuid.uuid4().hex}", status="completed")
        for phase in ("added", "done"):
            yield {"type": f"response.output_item.{phase}", "output_index": index, "item": item}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {
        "type": "response.completed",
        "response": {**response, "status": "completed", "output": items, "usage": usage},
    }


def _response_call(call):
    item = {"call_id": call.id, "name": call.tool}
    if call.namespace:
        item["namespace"] = call.namespace
    if isinstance(call.input, str):
        return {**item, "type": "custom_tool_call", "input": call.input}
    return {**item, "type": "function_call", "arguments": json.dumps(call.input)}


def write_gemini(turn):
    text, calls = _split(turn)
    parts = [{"functionCall": {"id": c.id, "name": c.tool, "args": c.input}} for c in calls]
    content = {"role": "model", "parts": parts or [{"text": text}]}
    yield {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }


def stream(events):
    lines = []
    for event in events:
        if isinstance(event, dict) and "type" in event:
            lines.append(f"event: {event['type']}\n")
        lines.append(f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n")
    return "".join(lines)


# By the end of the request's path.
WIRES = {
    "/messages": (read_messages, write_anthropic),
    "/chat/completions": (read_messages, write_chat),
    "/responses": (read_responses, write_responses),
    ":streamGenerateContent": (read_gemini, write_gemini),
}
