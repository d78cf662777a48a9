const fs = require("node:fs");
const helper = require("helper");
const wftui = require("./wftui.js");

console.log("a stray print before the first line");

exports.all = wftui.step("all", { label: "Do everything", args: { needed: Number, prefix: "x", tags: ["a"] } }, async (job, args) => {
  console.log("a stray print");
  await new Promise((resolve) => setTimeout(resolve));
  job.setProp("title", job.props.title + helper.MARK);
  job.setProps({ old: null, when: new Date("2027-03-01") });
  job.add("/content/new", "nt:unstructured", { n: 1 });
  job.set("/content/new", "m", 2.5);
  job.move("/content/new", "/content/moved");
  job.writeFile("/content/file", "text/plain", "é".repeat(100_000));
  job.setVar("seen", [
    args.needed, args.prefix, args.tags, job.props.title, job.node("/content/moved").props.m, job.node("/content/new"),
    job.children("/content"), job.query("property=n&property.value=1"), job.readFile("/content/file").length,
    job.setting("region"), job.vars.given, job.initiator, job.key,
  ]);
  job.remove("/content/file");
  job.activate(job.payload);
  job.route("left");
  job.start("other", job.payload, { n: 1 });
  job.send({ to: "legal", subject: "Subject", text: "Text" });
  job.comment("with " + job.setting("token"));
  job.log("careful", "warn");
  job.progress(0.5);
});

wftui.step("act", { timeout: "1h", args: { gate: "" } }, (job, { gate }) => {
  job.setProp("visits", (job.props.visits ?? "") + "x");
  job.progress(0, "arrived");
  try {
    fs.readFileSync(gate);
  } catch {} // there is none, or it has been opened
  switch (job.payload.split("/").pop()) {
    case "raise":
      return helper.fail();
    case "refuse":
      throw new wftui.Permanent("not this one");
    case "exit":
      console.log("cannot stomach it");
      return process.exit(3);
    case "hang":
      return new Promise((resolve) => setTimeout(resolve, 600_000));
    case "object":
      return job.setProp("bad", { a: 1 });
    case "nan":
      return job.setProp("visits", NaN);
    case "function":
      return job.setProp("visits", job.initiator.toUpperCase);
    case "wrap":
      try {
        return helper.fail();
      } catch (cause) {
        throw new Error("outer", { cause });
      }
  }
});

const earlierJobs = [];

wftui.step("careless", { args: { tags: ["a"] } }, (job, { tags }) => {
  for (const earlier of earlierJobs) {
    earlier.setProp("late", true);
    earlier.log("late");
  }
  earlierJobs.push(job);
  tags.push("b");
  job.setProps({ tags, dates: [new Date("2027-03-01")] });
  tags.push("too late");
});

wftui.step("set-there", { args: { path: "", value: 1 } }, (job, { path, value }) => job.set(path, "hit", value));

wftui.rule("link-exists", (job) => job.node(job.props.link));

wftui.rule("rule-says", { args: { answer: null } }, (job, { answer }) => answer);

wftui.check("check-says", { args: { answer: null } }, (job, { answer }) => answer);

wftui.chooser("owner", { args: { fallback: "nobody" } }, (job, args) => job.props.owner ?? args.fallback);

wftui.check("titled", () => ({ ok: false, message: "No title" }));

wftui.rule("writes", (job) => {
  job.setProp("a", 1);
  return true;
});

wftui.serve();
