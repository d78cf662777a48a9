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
const { inspect } = require("node:util");

const parts = new Map();
const TYPES = new Map([[String, "text"], [Number, "number"], [Boolean, "boolean"], [Array, "list of any"], [Object, "map"]]);
const OPTIONS = ["label", "timeout", "concurrency", "outside", "args"];

/** An error that another attempt would not cure. All other errors are retried. */
class Permanent extends Error {}

/** Declares work for `process` or `external`. */
const step = declarer("step", () => null);

/** Declares a function that returns the user or group who gets a task. It may only read. */
const chooser = declarer("chooser", (job, assignee) => assignee ?? null);

/** Declares a function that returns whether a branch is taken. An empty array, as from a query, says no. It may only read. */
const rule = declarer("rule", (job, answer) => giveVerdict(job, answer) ?? holds(answer));

/** Declares a rule that returns its answer and a message for people: `{ ok: false, message: "No title" }`. */
const check = declarer("rule", (job, answer) => {
  const ok = giveVerdict(job, answer) ?? answer;
  if (typeof ok !== "boolean") throw new Permanent(`a check returns true, false or { ok, message }, not ${show(answer)}`);
  return ok;
});

/** Reads an answer that has a message, which as an object would count as true. Any other gives undefined. */
function giveVerdict(job, answer) {
  const isPair = Array.isArray(answer) && answer.length === 2 && answer.some((item) => typeof item === "boolean");
  if (!isPair && !(answer instanceof Object && "ok" in answer)) return undefined;
  const [ok, message] = isPair ? answer : [answer.ok, answer.message];
  if (typeof message === "boolean" && typeof ok !== "boolean") {
    throw new Permanent(`the answer comes before its message, as in [false, "No title"], not ${show(answer)}`);
  }
  job.comment(message ?? "");
  return holds(ok);
}

function holds(answer) {
  if (answer instanceof Promise) throw new Permanent("the answer is a promise; an await is missing");
  return Array.isArray(answer) ? answer.length > 0 : Boolean(answer);
}

function declarer(kind, conclude) {
  return (name, options, run) => {
    if (run === undefined) [options, run] = [{}, options];
    const stranger = Object.keys(options).find((option) => !OPTIONS.includes(option));
    if (stranger) throw new TypeError(`${stranger} is no option; there are ${OPTIONS.join(", ")}`);
    if (parts.has(`${kind} ${name}`)) throw new Error(`the ${kind} ${name} is declared twice`);
    const args = Object.entries(options.args ?? {}).map(describeArgument);
    // Each call gets a copy, or what one added to an array would show in the next.
    const defaults = Object.fromEntries(args.map((arg) => [arg.name, arg.default]));
    const freshDefaults = () => eachValue(defaults, (value) => (value instanceof Object ? structuredClone(value) : value));
    const part = {
      declaration: { ...options, kind, name, args },
      run: async (job, given) => conclude(job, await run(job, { ...freshDefaults(), ...given })),
    };
    parts.set(`${kind} ${name}`, part);
    return part;
  };
}

function describeArgument([name, sample]) {
  if (TYPES.has(sample)) return { name, type: TYPES.get(sample), required: true };
  return { name, type: TYPES.get(sample?.constructor) ?? "any", default: sample };
}

const show = (value) => inspect(value, { breakLength: Infinity }).slice(0, 200);
const eachValue = (values, convert) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, convert(value)]));

const isRoundedLong = (value) => Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value) <= 2 ** 63;

/** Copies a value as JSON holds it. JSON.stringify alone would make null of NaN, and so remove a property. */
function plain(value) {
  if (value === undefined || value === null) return null;
  if (isRoundedLong(value)) throw new Permanent(`${value} may have lost digits, as JavaScript rounds whole numbers over 2^53; leave it out, or use text`);
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return Array.from(value, plain);
  if (typeof value.toJSON === "function") return plain(value.toJSON());
  if (Object.prototype.toString.call(value) === "[object Object]") return eachValue(value, plain);
  throw new Permanent(`wftui cannot keep ${show(value)}; use text, numbers, booleans, dates, arrays and objects`);
}

function typed(value) {
  const isDate = (item) => item instanceof Date;
  const holdsDates = Array.isArray(value) ? value.length > 0 && value.every(isDate) : isDate(value);
  return holdsDates ? { type: "Date", value: plain(value) } : plain(value);
}

/** One attempt at a part. Its writes commit together with the step, or not at all; later reads see them. */
class Job {
  #host;
  #props;
  #actions = [];
  #ended = false;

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
  /** { name, type, props, children } with all under its jcr:content, or null. By default the payload. */
  node(...given) {
    const path = given.length > 0 ? given[0] : this.payload; // undefined, as from a property that is not set, names no node
    return path ? this.#ask({ op: "node", path }) : null;
  }
  children(path) { return this.#ask({ op: "children", path }); }
  /** The paths that a QueryBuilder, XPath, JCR-SQL2 or SQL statement selects. */
  query(statement) { return this.#ask({ op: "query", text: statement }); }
  /** A Buffer with the bytes of a file, or of an asset's original. */
  readFile(path) { return Buffer.from(this.#ask({ op: "read_file", path }), "base64"); }
  /** One of the plugin's settings or secrets from wftui.yaml, or "". */
  setting(name) { return this.#ask({ op: "setting", text: name }); }

  /** Sets text, a number, a boolean, a Date, or an array of those. null removes the property. */
  setProp(name, value) { this.#edit({ op: "set", values: { [name]: typed(value) } }); }
  setProps(values) { this.#edit({ op: "set", values: eachValue(values, typed) }); }
  set(path, name, value) {
    if (!path) throw new Permanent(`set needs the path of a node, not ${show(path)}`); // wftui would take it to mean the payload
    if (typeof name !== "string") throw new Permanent(`set takes a path, a property's name and a value; ${show(name)} is no name`);
    this.#edit({ op: "set", path, values: { [name]: typed(value) } });
  }
  add(path, type, props = {}) { this.#edit({ op: "add", path, type, values: eachValue(props, typed) }); }
  move(path, target) { this.#edit({ op: "move", path, target }); }
  remove(path) { this.#edit({ op: "remove", path }); }
  /** Makes or replaces a file, or replaces an asset's original. */
  writeFile(path, type, data) { this.#edit({ op: "write_file", path, type, data: Buffer.from(data).toString("base64") }); }
  activate(path) { this.#do({ op: "activate", path }); }
  deactivate(path) { this.#do({ op: "deactivate", path }); }
  version(path, label) { this.#do({ op: "version", path, text: label }); }

  setVar(name, value) {
    this.#do({ op: "set_vars", values: { [name]: plain(value) } });
    this.vars[name] = value;
  }
  /** Picks a branch of the `or` that follows the step. */
  route(route) { this.#do({ op: "route", text: route }); }
  start(model, payload, vars = {}) { this.#do({ op: "start", model, path: payload, values: plain(vars) }); }
  terminate(reason) { this.#do({ op: "terminate", text: reason }); }
  /** Queues a mail to users, groups or addresses. */
  send({ to, cc = [], subject, text }) { this.#do({ op: "send", to: [to].flat(), cc: [cc].flat(), subject, text }); }
  /** Sets the remark that the instance's history shows for this step. */
  comment(remark) { this.#do({ op: "comment", text: String(remark) }); }
  /** Reports that an external step's job has finished. */
  done() { this.#do({ op: "done" }); }

  log(message, level = "info") { this.#tell({ op: "log", text: String(message), level }); }
  /** Tells people how far the step is, from 0 to 1. */
  progress(completed, message = "") { this.#tell({ op: "progress", completed, text: message }); }

  /** Ends the call, and returns the actions that have not been sent. It is for serve and for tests. */
  end() {
    this.#ended = true;
    return this.#actions.splice(0);
  }

  /** What a job said after its call would be taken for part of the process's next call. */
  #lateUse() { return new Error(`the job on ${this.payload} was used after its call had ended; an await may be missing`); }

  #do(action) {
    if (this.#ended) console.error(describeError(this.#lateUse())); // to throw would end the process, and with it the next call
    else this.#actions.push(action);
  }

  #edit(action) {
    this.#props = undefined;
    this.#do(action);
  }

  #tell(action) {
    this.#do(action);
    if (!this.#ended) this.#host.tell({ do: this.#actions.splice(0) });
  }

  #ask(question) {
    if (this.#ended) throw this.#lateUse();
    const reply = this.#host.ask({ do: this.#actions.splice(0), ask: question });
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

/** A heading, by which failures are grouped, then the script's own frames, and then the same of its cause. */
function describeError(error, causes = 3) {
  if (!(error instanceof Error)) return typeof error === "string" && error ? error : show(error);
  const heading = error instanceof Permanent ? error.message : String(error);
  const frames = String(error.stack).split("\n").filter((line) => /^\s+at /.test(line) && !line.includes(__filename) && !line.includes("node:"));
  const cause = error.cause && causes > 0 ? [`caused by ${describeError(error.cause, causes - 1)}`] : [];
  return [heading || "Error", ...frames, ...cause].join("\n").replaceAll(process.cwd() + "/", "");
}

/** Serves the declared parts until wftui stops the plugin. Anywhere else, as in a test, it does nothing. */
function serve() {
  if (!process.env.WFTUI_SCRIPT) return;
  delete process.env.WFTUI_SCRIPT;
  const pipes = new Pipes();
  process.once("beforeExit", () => console.error("a part waits for a promise that nothing can settle"));
  const serveNext = async () => {
    const call = pipes.read();
    if (call === null) process.exit();
    const job = new Job(call, pipes);
    try {
      const returned = await parts.get(`${call.kind} ${call.name}`).run(job, call.args);
      pipes.tell({ do: job.end(), return: returned });
    } catch (error) {
      job.end();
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
