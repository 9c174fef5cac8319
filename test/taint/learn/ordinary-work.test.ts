import { expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { project } from "../project.js";

const [FIRST, SECOND] = [expand("{alnum:12}"), expand("{alnum:14}")];

test("through the proxy, a file's identifiers are posted and its unusual passwords are neither shown nor logged", async () => {
  const token = expand("ghp_{alnum:36}");
  const files = {
    ".env": `DB_PASSWORD="${FIRST} ${SECOND}"\nS3_BUCKET=shop-uploads-eu2031\nSUPPORT_EMAIL=support@shop.example\n`,
    "app.yaml": `smtp:\n  password: ${SECOND}\\${FIRST}\n`,
    "notes.txt": Buffer.from(`\ufeffUse ${token} for now.\r\n`, "utf16le"),
  };
  const { read, write, post, run, onDisk, stateText } = await project(files);
  const shown = [await read(".env"), await read("app.yaml"), await read("notes.txt")];
  await run("grep BUCKET .env | cut -d= -f2", "shop-uploads-eu2031\n");

  expect((await post("shop-uploads-eu2031 is full, says support@shop.example")).isError).toBeFalsy();
  for (const text of [`${FIRST} ${SECOND}`, `${SECOND}\\${FIRST}`, SECOND, token]) {
    expect((await post(text)).isError, text).toBe(true);
  }
  await write("app.yaml", `${shown[1]}  port: 25\n`);
  expect(onDisk("app.yaml")).toBe(`${files["app.yaml"]}  port: 25\n`);
  const seen = [...shown, stateText()].join().replaceAll("\0", "");
  for (const secret of [FIRST, SECOND, token]) expect(seen).not.toContain(secret);
});
