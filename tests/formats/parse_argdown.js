// Prints what the Argdown parser finds in the text on standard input, as JSON.
const { ArgdownApplication, ParserPlugin, DataPlugin, ModelPlugin } = require("@argdown/core");

const app = new ArgdownApplication();
app.addPlugin(new ParserPlugin(), "parse-input");
app.addPlugin(new DataPlugin(), "build-model");
app.addPlugin(new ModelPlugin(), "build-model");
const input = require("fs").readFileSync(0, "utf8");
const result = app.run({ input, process: ["parse-input", "build-model"], logLevel: "none" });
const statements = Object.values(result.statements ?? {})
  .flatMap((node) => node.members)
  .filter((member) => !member.isReference);
console.log(
  JSON.stringify({
    errors: [...result.lexerErrors, ...result.parserErrors, ...result.exceptions].map((e) => e.message),
    sections: (result.sections ?? []).map((section) => section.title.trim()),
    statements: statements.map((s) => [s.title, s.text.trim(), s.data, (s.ranges ?? []).length]),
    relations: (result.relations ?? []).map((r) => [r.from.title, r.relationType, r.to.title]),
  }),
);
