"""The process that `javascript.py` starts: one request on standard input, one result out."""

import json
import os
import sys
import threading
import time
from typing import Any

_RUN = """
(function (body, limit) {
  const stringify = JSON.stringify, state = {ok: false, text: "Error: the code never finished."};
  const cut = text => text.length > limit ? text.slice(0, limit) + " [output cut]" : text;
  const show = value => stringify(value, (_, v) => typeof v === "bigint" ? String(v) : v);
  let logged = "";
  const log = (...values) => {
    if (logged.length <= limit)
      logged = cut(logged + values.map(v => typeof v === "string" ? v : show(v)).join(" ") + "\\n");
  };
  const assert = (holds, ...values) => { if (!holds) log("Assertion failed", ...values); };
  globalThis.console = new Proxy({assert}, {get: (own, name) => own[name] ?? log});
  const AsyncFunction = (async () => {}).constructor;
  (async () => show(await new AsyncFunction(body)()) ?? "undefined")().then(
    text => { state.ok = true; state.text = cut(text); },
    error => { state.text = error === null ? "Error: out of memory" : cut(String(error)); });
  return field => stringify(field === "logged" ? logged : state[field]);
})
"""


def _watch_cpu(seconds: int) -> None:
    """End the process once the code has used its CPU time. The engine runs without the GIL."""
    limit = time.process_time() + seconds
    while (left := limit - time.process_time()) > 0:
        time.sleep(max(left, 0.01))
    os._exit(1)


def _limit_process(seconds: int, megabytes: int) -> None:
    """End what the engine's own limits miss, even if the parent has gone."""
    threading.Thread(target=_watch_cpu, args=[seconds], daemon=True).start()
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds + 2, seconds + 3))
    if sys.platform == "linux":
        room = (megabytes + 384) << 20
        resource.setrlimit(resource.RLIMIT_AS, (room, room))


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    sys.path.append(request["path"])
    import quickjs

    _limit_process(request["seconds"], request["megabytes"])
    context = quickjs.Context()
    context.set_memory_limit(request["megabytes"] << 20)
    context.set_max_stack_size(6 << 20)
    print("started", flush=True)
    try:
        read = context.eval(f"{_RUN}({json.dumps(request['body'])}, {request['characters']})")
        while context.execute_pending_job():
            pass
        result = {field: json.loads(read(field)) for field in ("ok", "text", "logged")}
    except quickjs.JSException as error:
        return {"ok": False, "text": f"Error: {str(error).splitlines()[0][:200]}"}
    for field in ("text", "logged"):
        text = str(result[field])[: request["characters"] + 20]
        result[field] = text.encode(errors="replace").decode()
    return result


if __name__ == "__main__":
    print(json.dumps(_answer(json.load(sys.stdin))))
