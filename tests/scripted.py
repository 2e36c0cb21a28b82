"""A server on loopback that speaks the providers' protocols and gives scripted replies to their real clients."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str = ""
    tool: tuple | None = None
    finish: str = "stop"
    status: int = 200
    delay: float = 0


def reading(*values, **lists):
    return Say(json.dumps({"values": [dict(zip(("key", "value", "quote"), v, strict=True)) for v in values], **lists}))


def handing_in(code):
    return Say(tool=("run", {"code": code}))


def reviewing(missing=None, findings=()):
    demands = [{"quote": missing or "the request", "delivered": missing is None}]
    return Say(json.dumps({"demands": demands, "findings": list(findings)}))


def _openai(say, number):
    calls = say.tool and [
        {
            "id": f"c{number}",
            "type": "function",
            "function": {"name": say.tool[0], "arguments": json.dumps(say.tool[1])},
        }
    ]
    message = {"role": "assistant", "content": say.text, "tool_calls": calls}
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    return {
        "id": "x",
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": say.finish}],
        "usage": usage,
    }


def _reply(path, say, number):
    if path.endswith("/messages"):
        content, usage = [{"type": "text", "text": say.text}], {"input_tokens": 1000, "output_tokens": 100}
        return {
            "id": "x",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": content,
            "stop_reason": "end_turn",
            "usage": usage,
        }
    if "generateContent" in path:
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100}
        content = {"role": "model", "parts": [{"text": say.text}]}
        return {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}
    if path.endswith("/api/chat"):
        message = {"role": "assistant", "content": say.text}
        return {
            "model": "m",
            "message": message,
            "done": True,
            "done_reason": "stop",
            "prompt_eval_count": 1000,
            "eval_count": 100,
        }
    return _openai(say, number)


def _events(say):
    choices = [{"index": 0, "delta": {"role": "assistant", "content": word}} for word in say.text.splitlines(True)]
    choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
    chunks = [json.dumps({"id": "x", "model": "m", "choices": [choice]}) for choice in choices]
    return "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])


@dataclass
class Scripted:
    replies: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def sent(self, index):
        return json.dumps(self.requests[index], ensure_ascii=False)

    def __enter__(self):
        script = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                script.requests.append(request := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                say = script.replies.pop(0) if script.replies else Say("The script has run out.", status=400)
                time.sleep(say.delay)
                streamed = request.get("stream") and self.path.endswith("/completions") and say.status == 200
                data = (
                    _reply(self.path, say, len(script.requests))
                    if say.status == 200
                    else {"error": {"message": say.text}}
                )
                body = (_events(say) if streamed else json.dumps(data) + "\n").encode()
                self.send_response(say.status)
                self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Retry-After-Ms", "10")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
