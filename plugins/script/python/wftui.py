"""All that a wftui plugin in Python needs. `wftui plugin update-sdk` replaces this file.

    @wftui.step("acme-stamp")
    def stamp(job, property="requestedBy"):
        "Record who asked for the review"
        job.set_prop(property, job.initiator)

    wftui.serve()

A function's further parameters are the part's arguments, and the first line of its docstring is its label.
"""

import base64
import datetime
import inspect
import json
import os
import traceback

_parts = {}
_TYPES = {str: "text", int: "whole number", float: "number", bool: "boolean", list: "list of any", dict: "map"}


class Permanent(Exception):
    """An error that another attempt would not cure. All other errors are retried."""


def step(name, **options):
    """Declares work for `process` or `external`. Options: label, timeout ("5m"), concurrency, outside."""
    return _declare("step", name, options)


def chooser(name, **options):
    """Declares a function that returns the user or group who gets a task. It may only read."""
    return _declare("chooser", name, options)


def rule(name, **options):
    """Declares a function that returns whether a branch is taken. It may only read."""
    return _declare("rule", name, options, lambda job, holds: holds if holds is None else bool(holds))


def check(name, **options):
    """Declares a rule that returns its answer and a message for people: `return False, "No title"`."""

    def conclude(job, verdict):
        ok, message = verdict if isinstance(verdict, (tuple, list)) else (verdict, "")
        job.comment(message or "")
        return ok if ok is None else bool(ok)

    return _declare("rule", name, options, conclude)


def _declare(kind, name, options, conclude=lambda job, returned: returned):
    if not isinstance(name, str):
        raise TypeError(f'a {kind} needs a name, as in @wftui.{kind}("acme-something")')
    for option in options.keys() - {"label", "timeout", "concurrency", "outside"}:
        raise TypeError(f"{option} is no option; there are label, timeout, concurrency and outside")

    def register(function):
        if (kind, name) in _parts:
            raise ValueError(f"the {kind} {name} is declared twice")

        def run(job, args):
            returned = function(job, **args)
            if inspect.iscoroutine(returned):
                import asyncio  # slow to load, and seldom needed

                returned = asyncio.run(returned)
            return None if kind == "step" else conclude(job, returned)

        label = (inspect.getdoc(function) or "").partition("\n")[0]
        run.declaration = {"kind": kind, "name": name, "label": label, "args": _arguments(function), **options}
        _parts[kind, name] = function.run = run
        return function

    return register


def _arguments(function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return [{"name": "(args)", "type": "map"}]
    return [_argument(parameter) for parameter in parameters]


def _argument(parameter):
    """The type is the annotation's, or else the default's."""
    required = parameter.default is parameter.empty
    annotation = getattr(parameter.annotation, "__origin__", parameter.annotation)
    annotated = [name for python_type, name in _TYPES.items() if annotation in (python_type, python_type.__name__)]
    type_name = annotated[0] if annotated else _TYPES.get(type(parameter.default), "any")
    return {"name": parameter.name, "type": type_name, "required": required, "default": None if required else parameter.default}


class Job:
    """One attempt at a part. Its writes commit together with the step, or not at all; later reads see them."""

    def __init__(self, call, host):
        self._call, self._host, self._actions = call, host, []
        self._props = call.get("props")
        self.payload = call["payload"]  # a content path, or a URL
        self.initiator = call["initiator"]
        self.vars = call.get("vars") or {}

    instance = property(lambda self: self._call["instance"], doc="0 if the part runs without one")
    model = property(lambda self: self._call["model"])
    step = property(lambda self: self._call["step"])
    attempt = property(lambda self: self._call["attempt"], doc="Counts from 1")
    key = property(lambda self: self._call["key"], doc="The same for every attempt, for systems that must act only once")
    now = property(lambda self: datetime.datetime.fromtimestamp(self._call["now"] / 1000, datetime.timezone.utc))
    callback_token = property(lambda self: self._call.get("callback_token", ""))
    callback_url = property(lambda self: self._call.get("callback_url", ""))
    polling = property(lambda self: self._call.get("polling", False))

    @property
    def props(self):
        """The properties of the payload's jcr:content, or of the payload itself if it has none."""
        if self._props is None:
            self._props = self._ask("props")
        return self._props

    def node(self, path=None):
        """{name, type, props, children} with all under its jcr:content, or None. By default the payload."""
        return self._ask("node", path=path or self.payload)

    def children(self, path):
        return self._ask("children", path=path)

    def query(self, statement):
        """The paths that a QueryBuilder, XPath, JCR-SQL2 or SQL statement selects."""
        return self._ask("query", text=statement)

    def read_file(self, path):
        """The bytes of a file, or of an asset's original."""
        return base64.b64decode(self._ask("read_file", path=path))

    def setting(self, name):
        """One of the plugin's settings or secrets from wftui.yaml, or ""."""
        return self._ask("setting", text=name)

    def set_prop(self, name, value):
        """Sets text, a number, a boolean, a list of those or a datetime. None removes the property."""
        self._edit("set", values={name: value})

    def set_props(self, values):
        self._edit("set", values=dict(values))

    def set(self, path, name, value):
        self._edit("set", path=path, values={name: value})

    def add(self, path, node_type, props=None):
        self._edit("add", path=path, type=node_type, values=dict(props or {}))

    def move(self, path, target):
        self._edit("move", path=path, target=target)

    def remove(self, path):
        self._edit("remove", path=path)

    def write_file(self, path, media_type, data):
        data = data.encode() if isinstance(data, str) else data
        self._edit("write_file", path=path, type=media_type, data=base64.b64encode(data).decode())

    def activate(self, path):
        self._do("activate", path=path)

    def deactivate(self, path):
        self._do("deactivate", path=path)

    def version(self, path, label):
        self._do("version", path=path, text=label)

    def set_var(self, name, value):
        self.vars[name] = value
        self._do("set_vars", values={name: value})

    def route(self, route):
        """Picks a branch of the `or` that follows the step."""
        self._do("route", text=route)

    def start(self, model, payload, variables=None):
        self._do("start", model=model, path=payload, values=dict(variables or {}))

    def terminate(self, reason):
        self._do("terminate", text=reason)

    def send(self, to, subject, text, cc=()):
        """Queues a mail to users, groups or addresses."""
        self._do("send", to=_listed(to), cc=_listed(cc), subject=subject, text=text)

    def comment(self, remark):
        """Sets the remark that the instance's history shows for this step."""
        self._do("comment", text=str(remark))

    def done(self):
        """Reports that an external step's job has finished."""
        self._do("done")

    def log(self, message, level="info"):
        self._do("log", text=str(message), level=level)
        self._host.tell(self._message())

    def progress(self, completed, message=""):
        """Tells people how far the step is, from 0 to 1."""
        self._do("progress", completed=completed, text=message)
        self._host.tell(self._message())

    def _do(self, op, **parameters):
        self._actions.append({"op": op, **parameters})

    def _edit(self, op, **parameters):
        self._props = None
        self._do(op, **parameters)

    def _message(self, **rest):
        actions, self._actions = self._actions, []
        return {"do": actions, **rest}

    def _ask(self, op, **parameters):
        reply = self._host.ask(self._message(ask={"op": op, **parameters}))
        if "error" in reply:
            raise (Permanent if reply.get("permanent") else RuntimeError)(reply["error"])
        return reply["answer"]


def _listed(names):
    return [names] if isinstance(names, str) else list(names)


def _encode_other(value):
    if isinstance(value, datetime.date):
        return {"type": "Date", "value": value.isoformat()}
    raise Permanent(f"wftui cannot keep a {type(value).__name__}; use text, numbers, booleans, lists and dicts")


_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=_encode_other).encode


class _Pipes:
    """The line protocol: wftui writes to descriptor 3, and reads descriptor 4."""

    def __init__(self):
        for descriptor in 3, 4:
            os.set_inheritable(descriptor, False)
        self.lines, self._out = open(3, encoding="utf-8", newline="\n"), open(4, "wb")

    def tell(self, message):
        self._out.write((_encode(message) + "\n").encode(errors="replace"))
        self._out.flush()

    def ask(self, message):
        self.tell(message)
        return json.loads(self.lines.readline())


def _describe(error):
    """A heading, by which failures are grouped, and then the script's own frames."""
    heading = str(error) if isinstance(error, Permanent) else f"{type(error).__name__}: {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    trace = "".join(traceback.format_list(frames[-15:])).replace(os.getcwd() + "/", "").replace('File "./', 'File "')
    return f"{heading or type(error).__name__}\n{trace}".rstrip()


def serve():
    """Serves the declared parts until wftui stops the plugin. Anywhere else, as in a test, it returns at once."""
    if os.environ.pop("WFTUI_SCRIPT", None) is None:
        return
    pipes = _Pipes()
    pipes.tell({"parts": [run.declaration for run in _parts.values()]})
    for line in pipes.lines:
        call = json.loads(line)
        job = Job(call, pipes)
        try:
            returned = _parts[call["kind"], call["name"]](job, call["args"] or {})
            pipes.tell({"do": job._actions, "return": returned})
        except Exception as error:
            pipes.tell({"error": _describe(error), "permanent": isinstance(error, Permanent)})
