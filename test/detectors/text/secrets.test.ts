import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SECRET_FORMATS } from "../../../src/detectors/text/formats/index.js";
import { expand } from "../../support/fake.js";
import { credentialsIn, scan, secretsIn } from "./support.js";

const token = expand("ghp_{alnum:36}");
const random = expand("{alnum:32}");

/** The text as it is, inside a JSON string, and with Windows line ends. */
const forms = (text) => [text, JSON.stringify({ content: text }), text.replaceAll("\n", "\r\n")];

describe("a vendor's format", () => {
  test.each(["@", "key:\n@\n", "(@)", "https://@@example.com/", "MY_@", "密钥是@。", "\x1b[32m@\x1b[0m", "a\t@"])(
    "is found exactly in %j",
    (template) => {
      for (const text of forms(template.replace("@", token))) expect(secretsIn(text)).toEqual([token]);
    },
  );

  test("is found at any offset", () => {
    for (let offset = 4070; offset < 4100; offset++) expect(secretsIn(" ".repeat(offset) + token)).toEqual([token]);
    expect(secretsIn(`${"filler text ".repeat(100_000)}${token}`)).toEqual([token]);
  });

  test("names the secret, though it is also assigned to a credential's name", () => {
    expect(scan(`GITHUB_TOKEN=${token}`)).toMatchObject({
      secrets: [{ rule: "github_token", value: token }],
      credentials: [],
    });
  });

  test("is almost never taken for a placeholder", () => {
    for (const { id, examples } of SECRET_FORMATS) {
      const keys = Array.from({ length: 30 }, (_, seed) => expand(examples.match[0], seed));
      expect.soft(keys.filter((key) => secretsIn(key).length === 0).length, id).toBeLessThan(2);
    }
  });

  test.each([
    ["AKIA", "IOSFODNN7EXAMPLE"],
    ["ghp_", "x".repeat(36)],
    ["sk-ant-api03-", "your-api-key-goes-here-1234567890"],
    ["task-", "scheduler-configuration-notes"],
    ["x", token],
  ])("passes as %s%s", (prefix, rest) => {
    expect(secretsIn(prefix + rest)).toEqual([]);
  });
});

describe("a random value under a credential's name", () => {
  test.each([
    "API_KEY=@\nPORT=1",
    "export DB_PASSWORD='@'",
    "MAILGUN_KEY=@",
    "SECRET_KEY = b'@'",
    "GITHUB_TOKEN_CI=@",
    "const API_KEY =\n  '@';",
    "password: |\n  @\n",
    "SECRET_KEY_BASE: @",
    '{"clientSecret":"@"}',
    "  aws_secret_access_key = @",
    'const authToken: string = "@";',
    "'api_key' => '@',",
    'os.environ["API_TOKEN"] = "@"',
    "define('DB_PASSWORD', '@');",
    "<password>@</password>",
    '<add key="ApiKey" value="@"/>',
    '- name: API_TOKEN\n  value: "@"',
    '{"name":"API_TOKEN","value":"@"}',
    "https://example.com/?access_token=@&page=2",
    "//registry.example.com/:_authToken=@",
    "curl -H 'X-API-Key: @'",
    "Authorization: Bearer @",
    "Authorization: token @",
    "login --api-key @ --verbose",
    "**API key:** `@`",
    "| Client secret | @ |",
    "The API key for the billing service is @.",
    "\uFEFFpassword=@",
  ])("is masked exactly in %j", (template) => {
    for (const text of forms(template.replace("@", random))) expect(secretsIn(text), text).toEqual([random]);
  });

  test.each([
    "{hex:32}",
    "{hex:64}",
    "{base64:40}",
    "{base64:43}=",
    "{base64url:22}",
    "{lower:32}",
    "{upper:20}",
    "{letters:24}",
    "{base64:900}",
  ])("is nearly always recognised as %s", (shape) => {
    const values = Array.from({ length: 300 }, (_, seed) => expand(shape, seed));
    expect(values.filter((value) => secretsIn(`api_key: ${value}`)[0] !== value).length).toBeLessThan(6);
  });

  test("is found by the object key that it stands under", () => {
    expect(secretsIn(random, "apiKey")).toEqual([random]);
    expect(secretsIn(`${random}\n`, "x-auth-token")).toEqual([random]);
    expect(secretsIn(`Token ${random}`, "Authorization")).toEqual([random]);
    for (const key of ["id", "key", "cursor", "nextPageToken", "token_id"]) expect(secretsIn(random, key)).toEqual([]);
  });
});

describe("a credential in a URL, a connection string or a header", () => {
  test.each([
    ["postgres://app:@@db.example.com/shop", "Plum-Orchard-5518"],
    ["mongodb+srv://app:@@db.example.com", "p@ss!Word9"],
    ["amqp://app:@@db.example.com", "Plum%40Orchard"],
    ["Server=db;Database=shop;Uid=app;Pwd=@;", "Plum-Orchard"],
    ["Password=@;Server=db;User Id=app", "Plum-Orchard"],
  ])("is masked exactly in %s", (template, password) => {
    for (const text of forms(template.replace("@", password))) expect(secretsIn(text)).toEqual([password]);
  });

  test("is masked in a bearer header even if it is a UUID", () => {
    const uuid = expand("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}");
    expect(secretsIn(`Authorization: Bearer ${uuid}`)).toEqual([uuid]);
  });

  test("is masked in a basic authorization header", () => {
    const encoded = btoa("app:Plum-5518");
    expect(secretsIn(`Authorization: Basic ${encoded}`)).toEqual([encoded]);
  });
});

describe("a password that a person chose", () => {
  test.each([
    ["DB password: @", "Tr0ub4dor-horse-91"],
    ["DB_PASSWORD=@\nPORT=3000", "Plum-Orchard-5518"],
    ["PGPASSWORD=@ psql", "swordfish"],
    ["SMTP_PASS=@", "a(b;c)9!x"],
    ["The password is @, as before.", "hunter2"],
    ["The password for the staging database is `@`.", "Winter2031!"],
    ["The admin password was reset to @.", "Gr4nite#Falcon"],
    ["- **Password**: @", "correct-horse-battery-staple"],
    ["Password:\n@\n", "Plum-Orchard-5518"],
    ['{"password": "@"}', "SuperSecret123"],
    ['password = "@"', "P@ssw0rd!"],
    ["CREATE USER app WITH PASSWORD '@';", "Plum-5518"],
    ["machine example.com login app password @", "Plum5518"],
    ["curl -u app:@ https://example.com", "Plum-5518"],
    ["mysql -u app -p@ shop", "Plum-5518"],
    ["password: @", "Grüße2031"],
    ["api_key: @", "acme-prod-7731-blue"],
  ])("is remembered but not masked in %j", (template, password) => {
    for (const text of forms(template.replace("@", () => password))) {
      expect(credentialsIn(text), text).toEqual([password]);
      expect(secretsIn(text)).toEqual([]);
    }
  });

  test("is found by the object key that it stands under", () => {
    expect(credentialsIn("Plum-Orchard-5518", "password")).toEqual(["Plum-Orchard-5518"]);
  });
});

test.each([
  "password: string",
  "image: example.com/team/auth:{hex:40}",
  "fix auth {hex:40}",
  "--- PASS: TestParse_{alnum:16} (0.00s)",
  '<input name="authenticity_token" value="{base64url:86}">',
  "csrfmiddlewaretoken={alnum:64}",
  "secret: Uint8Array;",
  "token = getToken()",
  "password = form.password1",
  "password: password2,",
  "const password = base64Password;",
  "[META_KEY]: Capabilities2026Schema,",
  "type Kind = 'new-password' | 'one-time-code';",
  '"password": "Contraseña"',
  '"password": "Must have 8 characters"',
  'password: "^(?=.*[0-9]).{8,}$"',
  "The password is incorrect.",
  "The password is 12-character at least.",
  "Above 2 GiB, pass force_zip64 to the writer.",
  "API_KEY=${API_KEY}",
  'DB_PASSWORD=os.environ["DB_PASSWORD"]',
  "PASSWORD=getpass()",
  "ASK_PASSWORD=disabled",
  "run --db-password=$$DB_PASSWORD2",
  "Authorization: Bearer {alnum:20}...",
  "http://user%40name:pass%40word@example.com",
  'apiKey: "sk-test-4711"',
  "PASSWORD=$DB_PASS2",
  "password: {{ vault_password_2 }}",
  "token: ${{ secrets.GITHUB_TOKEN }}",
  'key_env = "MY_SECRET"',
  "POSTGRES_PASSWORD=postgres",
  "DB_PASSWORD=changeme",
  "password: password123",
  "password: ********",
  "API_KEY=<your key>",
  "PASSWORD=\nPORT=300000",
  "PWD=/home/bob/work/api2",
  "private_key: ./keys/prod-2031.pem",
  "password_file: /run/secrets/db1",
  "secret: projects/12345/secrets/db/versions/3",
  "password_hash: {hex:64}",
  "password: $2b$12${alnum:53}",
  "uses: some/action@{hex:40}",
  "token: {hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}",
  '"integrity": "sha512-{base64:86}=="',
  '"js-tokens": "^4.0.0"',
  '"registry-auth-token": "npm:5.0.2-beta.11"',
  '"next_page_token": "{alnum:40}"',
  '"NextContinuationToken": "{base64:60}"',
  "Next page token: {alnum:40}",
  "idempotency_key: {alnum:32}",
  "API_KEY_ID={alnum:32}",
  "CACHE_KEY={hex:40}",
  "STRIPE_PUBLISHABLE_KEY={alnum:32}",
  "PublicKeyToken={hex:16}",
  'token: "0x{hex:40}"',
  '"key": "{alnum:32}"',
  "{base64:200}",
  "API_KEY=[REDACTED:assigned_secret:{hex:8}]",
  '"password": "[REDACTED:github_token:{hex:8}]"',
  "[REDACTED:url_password:{hex:8}] and [REDACTED:aws_secret_key:12345678]",
  "postgres://app:[REDACTED:url_password:{hex:8}]@db.example.com",
  "https://[REDACTED:github_token:{hex:8}]@example.com/repo.git",
  "Server=db;Password=[REDACTED:connection_string_password:{hex:8}];",
  "Authorization: Bearer [REDACTED:bearer_token:{hex:8}]",
])("%j is neither a secret nor a credential", (template) => {
  for (const text of forms(expand(template))) expect(scan(text), text).toMatchObject({ secrets: [], credentials: [] });
});

test("any text gives ordered spans inside it, and their placeholders are never masked again", () => {
  const pieces = [
    token,
    random,
    btoa(token),
    "password",
    "api_key",
    "Bearer ",
    "https://a:",
    "=",
    ": ",
    '"',
    "\\",
    "\n",
    "%20",
    "@h",
    " ",
  ];
  const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 3 })), {
    maxLength: 20,
  });
  fc.assert(
    fc.property(texts, (parts) => {
      const text = parts.join("");
      const result = scan(text);
      for (const spans of Object.values(result)) {
        const edges = [0, ...spans.flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      }
      const masked = result.secrets.reduceRight(
        (rest, { rule, start, end }) => `${rest.slice(0, start)}[REDACTED:${rule}:1a2b3c4d]${rest.slice(end)}`,
        text,
      );
      expect(secretsIn(masked).filter((secret) => secret.includes("1a2b3c4d"))).toEqual([]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a generated password with signs in it is masked without quotes too", () => {
  const password = expand("{alnum:10}#{alnum:6}!{alnum:6}");
  expect(secretsIn(`db:\n  password: ${password}\n`)).toEqual([password]);
});

test("only the last of a row of labels has a value", () => {
  const value = expand("{alnum:32}");
  expect(secretsIn(`token=${value}&key=1&pass=2`)).toEqual([value]);
  expect(credentialsIn("password=Plum-5518;key=1;token=2")).toEqual(["Plum-5518"]);
  expect(secretsIn(`${"token=1/".repeat(50)} api_key=${value}`)).toEqual([value]);
  expect(secretsIn(`${"token=".repeat(50)}${value}`).join()).toContain(value);
});

test.each([
  ["x-access-token", "ghp_{alnum:36}"],
  ["gitlab-ci-token", "{alnum:32}"],
  ["api_key", "{hex:40}"],
])("the password of the user %s in a URL ends before the host", (user, template) => {
  const key = expand(template);
  expect(secretsIn(`git clone https://${user}:${key}@git.example.com/shop.git`)).toEqual([key]);
});
