import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A self-signed certificate for 127.0.0.1 and mcp.example.test, written into `folder`. */
export function makeCertificate(folder: string) {
  const [keyFile, certFile] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=127.0.0.1";
  const rest = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:mcp.example.test", "-keyout", keyFile, "-out", certFile];
  execFileSync("openssl", [...request.split(" "), ...rest], { stdio: "ignore" });
  return { certFile, tls: { key: readFileSync(keyFile), cert: readFileSync(certFile) } };
}
