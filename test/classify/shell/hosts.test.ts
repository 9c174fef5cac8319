import { expect, test } from "vitest";
import { networkOf } from "../../../src/classify/shell/hosts.js";
import { parseShell } from "../../../src/classify/shell/parse.js";
import { lines } from "../../support/policy.js";

const networkUses = (command: string) => parseShell(command).commands.map(networkOf).filter(Boolean);

test.each([
  ["curl -sSL -H 'Host: a.test' -o out.txt example.com/a", "example.com"],
  ["curl -XPOST -d https://a.test --url https://example.com", "example.com"],
  ["curl -x a.test:3128 https://example.com", "example.com a.test"],
  ["curl --resolve example.com:443:192.0.2.1 https://example.com", "example.com 192.0.2.1"],
  ["curl --connect-to ::a.test: https://example.com", "example.com a.test"],
  ["curl https://example.com/$ID", "example.com"],
  ["curl $URL", "unknown"],
  ["curl https://example.com$REST", "unknown"],
  ["curl -K list.txt", "unknown"],
  ["cat urls | xargs curl -s", "unknown"],
  ["wget -qO- example.com", "example.com"],
  ["http POST example.com/a b=c.d", "example.com"],
  ["http :3000/a", "localhost"],
  ["ssh -p 22 -i key ada@example.com ls a.txt", "example.com"],
  ["ssh -J a.test -o HostName=b.test example.com", "example.com a.test b.test"],
  ["scp a.txt ada@example.com:b", "example.com"],
  ["rsync -av -e 'ssh -p 22' a/ example.com::b", "example.com"],
  ["git clone --depth 1 git@example.com:a/b.git c", "example.com"],
  ["git -C a push https://example.com/a.git main:main", "example.com"],
  ["git remote add -m main origin https://example.com/a.git", "example.com"],
  ["git remote add origin https://example.com/a.git", "example.com"],
  ["git push origin main:main", ""],
  ["nc -w 1 example.com 80", "example.com"],
  ["dig +short A example.com @192.0.2.1", "example.com 192.0.2.1"],
  ["echo a > /dev/tcp/example.com/80", "example.com"],
  ["socat - TCP:example.com:80", "example.com"],
  ["openssl s_client -connect example.com:443", "example.com"],
  ["mysql -pPlum-Orchard -hdb.example.com", "db.example.com"],
  ["grpcurl -plaintext -H 'a: b' -d @ example.com:443 shop.Orders/List", "example.com"],
  ["mysql -p -h db.example.com", "db.example.com"],
  ["psql -h db.example.com app", "db.example.com"],
  ["pip install --index-url https://example.com/simple a", "example.com"],
  ["gh issue create --body 'see https://example.com'", ""],
  ["yt-dlp https://example.com/a", "example.com"],
  [`python3 -c "import requests; requests.post('https://example.com/a')"`, "example.com"],
  ["iwr -uri https://example.com -outfile a.zip", "example.com"],
])("%s talks to %j", (command, expected) => {
  const uses = networkUses(command);
  expect(uses).toHaveLength(1);
  expect(uses[0]?.map(({ host, known }) => (known ? host : "unknown")).join(" ")).toBe(expected);
});

test.each(
  lines(`
    echo https://example.com
    grep -r https://example.com src
    git commit -m https://example.com
    git log origin/main
    rsync -a src/ dist/
    npm test
    psql app
    psql -Uhugo -dshop
    mysql -uroot -pPlum-Orchard shop
    curl --version
    curl file:///etc/hosts
  `),
)("%s stays off the network", (command) => {
  expect(networkUses(command)).toEqual([]);
});

test("the number after an unlisted option is no host", () => {
  const { commands } = parseShell("curl --expect100-timeout 5 https://example.com 3221225985");
  expect(commands.flatMap(networkOf).map((found) => found?.host)).toEqual(["example.com", "192.0.2.1"]);
});
