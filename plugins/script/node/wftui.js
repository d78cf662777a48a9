// All that a wftui plugin in JavaScript needs. `wftui plugin update-sdk` replaces this file.
//
//   wftui.step("acme-stamp", { label: "Record who asked", args: { property: "requestedBy" } }, (job, args) => {
//     job.setProp(args.property, job.initiator);
//   });
//   wftui.serve();
//
// Options are label, timeout ("5m"), concurrency, outside and args. Each of args is its default, or a
// type (String, Number, Boolean, Array or Object) if it is required. A function may be async.
"use strict";

const fs = require("node:fs");

const parts = new Map();
const TYPES = new Map([[String, "text"], [Number, "number"], [Boolean, "boolean"], [Array, "list of any"], [Object, "map"]]);
const OPTIONS = ["label", "timeout", "concurrency", "outside", "args"];

/** An error that another attempt would not cure. All other errors are retried. */
class Permanent extends Error {}

/** Declares work for `process` or `external`. */
const step = declarer("step", () => null);

/** Declares a function that returns the user or group who gets a task. It may only read. */
const chooser = declarer("chooser", (job, assignee) => assignee ?? null);

/** Declares a function that returns whether a branch is taken. It may only read. */
const rule = declarer("rule", (job, holds) => Boolean(holds));

/** Declares a rule that returns its answer and a message for people: `{ ok: false, message: "No title" }`. */
const check = declarer("rule", (job, verdict) => {
  const { ok, message } = typeof verdict === "boolean" ? { ok: verdict } : verdict;
  job.comment(message ?? "");
  return Boolean(ok);
});

function declarer(kind, conclude) {
  return (name, options, run) => {
    if (run === undefined) [options, run] = [{}, options];
    const stranger = Object.keys(options).find((option) => !OPTIONS.includes(option));
    if (stranger) throw new TypeError(`${stranger} is no option; there are ${OPTIONS.join(", ")}`);
    if (parts.has(`${kind} ${name}`)) throw new Error(`the ${kind} ${name} is declared twice`);
    const args = Object.entries(options.args ?? {}).map(describeArgument);
    const defaults = Object.fromEntries(args.map((arg) => [arg.name, arg.default]));
    const part = {
      declaration: { ...options, kind, name, args },
      run: async (job, given) => conclude(job, await run(job, { ...defaults, ...given })),
    };
    parts.set(`${kind} ${name}`, part);
    return part;
  };
}

function describeArgument([name, sample]) {
  if (TYPES.has(sample)) return { name, type: TYPES.get(sample), required: true };
  return { name, type: TYPES.get(sample?.constructor) ?? "any", default: sample };
}

const typed = (value) => (value instanceof Date ? { type: "Date", value: value.toISOString() } : (value ?? null));
const allTyped = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, typed(value)]));

/** One attempt at a part. Its writes commit together with the step, or not at all; later reads see them. */
class Job {
  #host;
  #props;
  #actions = [];

  constructor(call, host) {
    this.#host = host;
    this.#props = call.props;
    this.payload = call.payload; // a content path, or a URL
    this.initiator = call.initiator;
    this.vars = call.vars ?? {};
    this.instance = call.instance; // 0 if the part runs without one
    this.model = call.model;
    this.step = call.step;
    this.attempt = call.attempt; // counts from 1
    this.key = call.key; // the same for every attempt, for systems that must act only once
    this.now = new Date(call.now);
    this.callbackToken = call.callback_token ?? "";
    this.callbackUrl = call.callback_url ?? "";
    this.polling = call.polling ?? false;
  }

  /** The properties of the payload's jcr:content, or of the payload itself if it has none. */
  get props() { return (this.#props ??= this.#ask({ op: "props" })); }
  /** { name, type, props, children } with all under its jcr:content, or null. */
  node(path = this.payload) { return this.#ask({ op: "node", path }); }
  children(path) { return this.#ask({ op: "children", path }); }
  /** The paths that a QueryBuilder, XPath, JCR-SQL2 or SQL statement selects. */
  query(statement) { return this.#ask({ op: "query", text: statement }); }
  /** A Buffer with the bytes of a file, or of an asset's original. */
  readFile(path) { return Buffer.from(this.#ask({ op: "read_file", path }), "base64"); }
  /** One of the plugin's settings or secrets from wftui.yaml, or "". */
  setting(name) { return this.#ask({ op: "setting", text: name }); }

  /** Sets text, a number, a boolean, an array of those or a Date. null removes the property. */
  setProp(name, value) { this.#edit({ op: "set", values: { [name]: typed(value) } }); }
  setProps(values) { this.#edit({ op: "set", values: allTyped(values) }); }
  set(path, name, value) { this.#edit({ op: "set", path, values: { [name]: typed(value) } }); }
  add(path, type, props = {}) { this.#edit({ op: "add", path, type, values: allTyped(props) }); }
  move(path, target) { this.#edit({ op: "move", path, target }); }
  remove(path) { this.#edit({ op: "remove", path }); }
  writeFile(path, type, data) { this.#edit({ op: "write_file", path, type, data: Buffer.from(data).toString("base64") }); }
  activate(path) { this.#actions.push({ op: "activate", path }); }
  deactivate(path) { this.#actions.push({ op: "deactivate", path }); }
  version(path, label) { this.#actions.push({ op: "version", path, text: label }); }

  setVar(name, value) {
    this.vars[name] = value;
    this.#actions.push({ op: "set_vars", values: { [name]: value ?? null } });
  }
  /** Picks a branch of the `or` that follows the step. */
  route(route) { this.#actions.push({ op: "route", text: route }); }
  start(model, payload, vars = {}) { this.#actions.push({ op: "start", model, path: payload, values: vars }); }
  terminate(reason) { this.#actions.push({ op: "terminate", text: reason }); }
  /** Queues a mail to users, groups or addresses. */
  send({ to, cc = [], subject, text }) { this.#actions.push({ op: "send", to: [to].flat(), cc: [cc].flat(), subject, text }); }
  /** Sets the remark that the instance's history shows for this step. */
  comment(remark) { this.#actions.push({ op: "comment", text: String(remark) }); }
  /** Reports that an external step's job has finished. */
  done() { this.#actions.push({ op: "done" }); }

  log(message, level = "info") { this.#tell({ op: "log", text: String(message), level }); }
  /** Tells people how far the step is, from 0 to 1. */
  progress(completed, message = "") { this.#tell({ op: "progress", completed, text: message }); }

  /** Hands over what has not been sent yet. It is for serve and for tests. */
  takeActions() { return this.#actions.splice(0); }

  #edit(action) {
    this.#props = undefined;
    this.#actions.push(action);
  }

  #tell(action) { this.#host.tell({ do: [...this.takeActions(), action] }); }

  #ask(question) {
    const reply = this.#host.ask({ do: this.takeActions(), ask: question });
    if (reply.error) throw new (reply.permanent ? Permanent : Error)(reply.error);
    return reply.answer;
  }
}

/** The line protocol: wftui writes to descriptor 3, and reads descriptor 4. */
class Pipes {
  #chunk = Buffer.allocUnsafe(64 << 10);

  /** Returns null at the end. wftui sends a line only in its turn, so nothing follows the line's end. */
  read() {
    for (const pieces = []; ; ) {
      const piece = this.#chunk.subarray(0, fs.readSync(3, this.#chunk));
      if (piece.length === 0) return null;
      if (piece.at(-1) === 10) return JSON.parse(pieces.length ? Buffer.concat([...pieces, piece]) : piece);
      pieces.push(Buffer.from(piece));
    }
  }

  tell(message) {
    const line = Buffer.from(JSON.stringify(message) + "\n");
    for (let sent = 0; sent < line.length; ) sent += fs.writeSync(4, line, sent);
  }

  ask(message) {
    this.tell(message);
    return this.read();
  }
}

/** A heading, by which failures are grouped, and then the script's own frames. */
function describeError(error) {
  const heading = error instanceof Permanent ? error.message : String(error);
  const frames = String(error?.stack).split("\n").filter((line) => /^\s+at /.test(line) && !line.includes(__filename) && !line.includes("node:"));
  return [heading || "Error", ...frames].join("\n").replaceAll(process.cwd() + "/", "");
}

/** Serves the declared parts until wftui stops the plugin. Anywhere else, as in a test, it does nothing. */
function serve() {
  if (!process.env.WFTUI_SCRIPT) return;
  delete process.env.WFTUI_SCRIPT;
  const pipes = new Pipes();
  const serveNext = async () => {
    const call = pipes.read();
    if (call === null) process.exit();
    const job = new Job(call, pipes);
    try {
      const returned = await parts.get(`${call.kind} ${call.name}`).run(job, call.args);
      pipes.tell({ do: job.takeActions(), return: returned });
    } catch (error) {
      pipes.tell({ error: describeError(error), permanent: error instanceof Permanent });
    }
    setImmediate(serveNext); // lets pending output and timers run before the next read blocks
  };
  setImmediate(() => {
    pipes.tell({ parts: [...parts.values()].map((part) => part.declaration) });
    serveNext();
  });
}

module.exports = { step, chooser, rule, check, serve, Permanent, Job };
