import { expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { scan, secretsIn } from "./support.js";

const jwt = (role) =>
  `eyJhbGciOiJIUzI1NiJ9.${Buffer.from(JSON.stringify({ iss: "supabase", role })).toString("base64url")}.{alnum:43}`;
const S3 =
  "https://exports.s3.amazonaws.com/q3?X-Amz-Credential=ASIA{base32:16}%2F20310102%2Feu-west-1%2Fs3%2Faws4_request";

test.each([
  `${S3}&X-Amz-Security-Token={alnum:300}%2B{alnum:300}%3D&X-Amz-Signature={hex:64}`,
  "https://exports.s3.amazonaws.com/q3?AWSAccessKeyId=AKIA{base32:16}&Expires=1900000000&Signature={alnum:27}%3D",
  "https://storage.googleapis.com/a/b?X-Goog-Credential=svc%40shop.iam.gserviceaccount.com%2F20310102%2Fauto&X-Goog-Signature={hex:256}",
  "https://shop.blob.core.windows.net/a/b?sp=r&se=2031-01-02&sig={alnum:43}%3D",
  `https://images.example.com/12/shot.png?jwt=${jwt("reader")}`,
  "https://cdn.example.com/v/12?token={alnum:43}&expires=1900000000",
  `createClient(url, "${jwt("anon")}")`,
  `Authorization: Bearer ${jwt("anon")}`,
  `const token = "${jwt("reader").replace("{alnum:43}", "SflKxwRJSM{alnum:33}")}";`,
  "STRIPE_KEY=pk_live_{alnum:40}",
  "NEXT_PUBLIC_SEARCH_API_KEY={hex:32}",
  "export VITE_FIREBASE_API_KEY=AIza{alnum:35}",
  'const config = {\n  apiKey: "AIza{alnum:35}",\n  authDomain: "shop.firebaseapp.com",\n};',
  "algolia: { appId: 'SHOP', apiKey: '{hex:32}', indexName: 'docs' }",
])("%s is public", (template) => {
  const text = expand(template);
  for (const form of [text, JSON.stringify({ text }), JSON.stringify({ text }).replaceAll("&", "\\u0026")]) {
    expect(scan(form), form).toMatchObject({ secrets: [], credentials: [] });
  }
});

test.each([
  S3,
  "https://paste.example.com/new?text=AKIA{base32:16}&X-Amz-Signature={hex:64}",
  "https://images.example.com/shot.png?token=ghp_{alnum:36}",
  "https://api.example.com/orders?token={alnum:40}",
  `NEXT_PUBLIC_SUPABASE_KEY=${jwt("service_role")}`,
  "VITE_BOT_TOKEN=ghp_{alnum:36}",
  "VITE_GEMINI_API_KEY=AIza{alnum:35}",
  "VITE_ADMIN_PASSWORD={alnum:24}",
  "INVITE_TOKEN={alnum:32}",
  'const model = { apiKey: "AIza{alnum:35}" };',
])("%s is not", (template) => expect(secretsIn(expand(template))).toHaveLength(1));
