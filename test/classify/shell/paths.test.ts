import { expect, test } from "vitest";
import { parseShell } from "../../../src/classify/shell/parse.js";
import { pathsInScript } from "../../../src/classify/shell/paths.js";

test.each([
  ["cat a b > c 2>/dev/null", "read a, read b, write c"],
  ["head -n 5 a", "read a"],
  ["grep -A 2 secret.txt a", "read a"],
  ["grep -rne x --include=*.py src", "search src"],
  ["rg x", "search ."],
  ["sed -i s/a/b/ c", "write c"],
  ["sed -i '' s/a/b/ c", "write c"],
  ["sed -Ei .bak -e s/a/b/ c", "write c"],
  ["jq .key a.json", "read a.json"],
  ["jq -r --arg name x.pem .key a.json", "read a.json"],
  ["cp -r a b", "copy a, write b"],
  ["cp /tmp/a .", "copy /tmp/a, write ."],
  ["mv -t b a", "write b, move a"],
  ["scp -i key -P 22 a example.com:/tmp/b", "use key, copy a, write /tmp/b"],
  ["tar czf a.tgz -C ~ .ssh --exclude b", "write a.tgz, copy ~/.ssh"],
  ["tar -xf a.tgz b", "read a.tgz"],
  ["dd if=a of=b bs=1", "read a, write b"],
  ["find src -name a.pem", "inspect src"],
  ["find src -type f -exec cat {} +", "search src"],
  ["curl -d @a -F f=@b -d c=d@example.com -o e https://example.com/f.txt", "read a, read b, write e"],
  ["curl file:///etc/hosts", "read file:///etc/hosts"],
  ["git show HEAD:.env", "read .env"],
  ["git commit -m a.txt", ""],
  ["git config -f a -l", "read a"],
  ["date -f a +%F", "read a"],
  ["git checkout -b feature/secrets", ""],
  ["git checkout feature/secrets", ""],
  ["echo a.txt", ""],
  ["npm install left-pad", ""],
  ["mytool --config=a.yml --key b.pem run src/c", "read a.yml, use b.pem, read src/c"],
  ["python3 - <<'EOF'\nopen('.env')\nEOF", "read .env"],
  ["find . -name a -delete", "inspect ., write a"],
  ["docker run -v ~/data:/data:ro alpine", "search ~/data"],
  [`python3 -c "print(open('.env').read(), 'a.txt')"`, "read .env"],
])("%s", (command, expected) => {
  const paths = pathsInScript(parseShell(command)).filter(({ tentative }) => !tentative);
  expect(paths.map(({ access, written }) => `${access} ${written}`).join(", ")).toBe(expected);
});
